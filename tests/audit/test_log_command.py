import json
import os
import pty
import subprocess

import pytest

from conn.audit.log import AuditLog
from tests.support.programs import CONN


@pytest.fixture
def audit(home):
    log = AuditLog(str(home / ".conn"))
    log.write("main", "conn", "session_started", shell="bash")
    log.write("main", "human", "human_exec", id="h1", cmd="make")
    log.write("db", "human", "human_exec", id="h1", cmd="psql")
    log.write("main", "human", "exec_end", id="h1", exit_code=2, duration=3.21)
    for number, cmd, verdict, outcome, decider in [
        (1, "ls", "allow", "ran", "policy"),
        (2, "rm -r old", "confirm", "ran", "human"),
        (3, "rm -r ~/.ssh", "deny", "denied", "policy"),
    ]:
        log.write(
            *("main", "agent:claude", "exec"),
            id=number,
            cmd=cmd,
            intent="Tidy up",
            verdict=verdict,
            label=None if verdict == "allow" else "recursive delete",
            outcome=outcome,
            decided_by=decider,
        )
    log.write(None, "agent:codex", "hook", cmd="pwd", verdict="allow", outcome="passed")
    return log


def conn_log(*arguments):
    return subprocess.run([CONN, "log", *arguments], capture_output=True, text=True)


def commands(*arguments):
    rows = conn_log("--json", *arguments).stdout.splitlines()
    return [cmd for row in rows if (cmd := json.loads(row).get("cmd"))]


def test_people_get_one_entry_for_each_command(audit):
    _, *rows = conn_log().stdout.splitlines()
    assert [" ".join(row[8:].split()) for row in rows] == [
        "main conn session started: shell=bash",
        "main human ran make",
        "exit 2 after 3.2 s",
        "db human ran psql",
        "main claude ran ls",
        '"Tidy up"',
        "main claude approved rm -r old",
        '"Tidy up" · recursive delete',
        "main claude denied rm -r ~/.ssh",
        '"Tidy up" · recursive delete',
        "- codex passed pwd",
        "its own shell tool",
    ]


def test_json_is_the_log_itself(audit):
    with open(audit.path) as file:
        assert conn_log("--json").stdout == file.read()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--session db", ["psql"]),
        ("--actor human", ["make", "psql"]),
        ("--actor codex", ["pwd"]),
        ("--actor agent --verdict allow", ["ls", "pwd"]),
        ("--action hook", ["pwd"]),
        ("--grep RECURSIVE", ["rm -r old", "rm -r ~/.ssh"]),
        ("-n 2", ["rm -r ~/.ssh", "pwd"]),
        ("-n 1 --actor human --action human_exec", ["psql"]),
        ("-n 0", []),
    ],
)
def test_filters(audit, arguments, expected):
    assert commands(*arguments.split()) == expected


def test_since_takes_an_age_or_a_date(audit):
    with open(audit.path, "a") as file:
        print(
            json.dumps({"ts": "2001-06-15T12:00:00.000Z", "action": "x", "cmd": "old"}), file=file
        )
    assert commands("--since", "2h")[-1] == commands("--since", "2001-06-17")[-1] == "pwd"
    assert commands("--since", "2001-06-13 09:30")[-1] == "old"
    refused = conn_log("--since", "06/15/2001")
    assert refused.returncode == 2
    assert "write 30m, 2h, 7d, 2026-03-01" in refused.stderr


def test_an_agents_text_stays_text_and_it_cannot_pass_for_the_human(audit):
    audit.write("a\x1b[2J", "agent:human", "exec", cmd="x\ny\u202e\ud800", intent="\x1b]0;t\x07")
    shown = conn_log("-n", "1").stdout
    assert all(row.isprintable() for row in shown.split("\n"))
    assert r"a\e[2J  agent:human  ran       x\ny\u{202e}\u{d800}" in shown
    assert commands("--actor", "human") == ["make", "psql"]


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_follow_prints_what_is_written_later(audit, form):
    arguments = [CONN, "log", "-f", "-n", "1", "--actor", "codex", *form]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as follower:
        try:
            next(row for row in follower.stdout if "pwd" in row)
            audit.write(None, "agent:claude", "hook", cmd="later, by another")
            audit.write(None, "agent:codex", "hook", cmd="later, by codex")
            assert "by codex" in next(row for row in follower.stdout if "later" in row)
        finally:
            follower.terminate()


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(audit, no_color, coloured):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([CONN, "log", "-n", "1"], stdout=theirs, env=env, check=True)
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured
    os.close(ours)
    os.close(theirs)


def test_an_empty_result_is_explained(home):
    assert "Nothing is recorded yet" in conn_log().stderr
    AuditLog(str(home / ".conn")).write("main", "conn", "session_started")
    assert "No record matches" in conn_log("--session", "other").stderr


def test_an_unreadable_log_is_named(home):
    (home / ".conn/audit.jsonl").mkdir(parents=True)
    done = conn_log()
    assert done.returncode == 1
    assert "audit.jsonl: Is a directory" in done.stderr


def test_on_a_terminal_long_details_stay_in_their_column(world):
    intent = "Remove the exports that nobody has read since the spring"
    AuditLog(str(world.config)).write("main", "agent:claude", "exec", cmd="ls", intent=intent)
    terminal = world.terminal("log")
    terminal.exit_status()
    command, *details = filter(None, terminal.rows[1:])
    assert [row[command.index("ls") :] for row in details] == [
        '"Remove the exports that nobody has read since',
        'the spring"',
    ]
