"""Undo in real sessions."""

import os

import pytest

from tests.support.project import Project

TIDY = "import os\nos.remove('notes.txt')\nopen('report.txt', 'w').write('tidied')\n"
UNDOABLE = "include: [files]\nundoable: allow\n"


@pytest.fixture
def project(world):
    return Project(world.home, "work")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_script_destroys_a_file_and_the_menu_brings_it_back(world, project, shell):
    project.write("tidy.py", TIDY)
    session = world.start(shell=shell)
    result = world.mcp().run("python3 tidy.py")
    assert result["changed"] == {
        "created": {"count": 1, "paths": ["report.txt"]},
        "modified": {"count": 0, "paths": []},
        "deleted": {"count": 1, "paths": ["notes.txt"]},
    }
    terminal = session.terminal
    terminal.shows("notes.txt was lost, and git cannot restore it. Ctrl-] u brings it back.")
    terminal.menu("u")
    terminal.shows("restore  notes.txt")
    terminal.type("y")
    terminal.shows("Undone: 1 restored, 1 removed")
    assert project.read("notes.txt") == "notes.txt\n"
    assert world.log("undo")[0]["of"] == [result["id"]] == [world.log("exec_changed")[0]["id"]]


def test_the_menu_leaves_what_changed_since_until_it_is_included(world, project):
    session = world.start()
    session.agent().run("echo more >> notes.txt")
    project.write("notes.txt", "mine")
    session.terminal.menu("u")
    session.terminal.shows("leave    notes.txt  changed since")
    session.terminal.type("yf")
    session.terminal.shows("restore  notes.txt")
    assert project.read("notes.txt") == "mine"
    session.terminal.type("y")
    session.terminal.shows("Undone")
    assert project.read("notes.txt") == "notes.txt\n"


def test_reads_and_the_persons_commands_are_not_recorded(world, project):
    session = world.start()
    session.run("rm notes.txt")
    agent = session.agent()
    assert "changed" not in agent.run("cat README.md")
    assert "changed" not in agent.run("python3 -V")
    assert project.records == []


def test_an_approved_delete_can_be_undone_as_its_card_said(world, project):
    papers = world.write(world.home / "papers/thesis.tex", "years").parent
    session = world.start()
    agent = session.agent()
    pending = agent.propose("rm -r ~/papers")
    session.terminal.shows("Undo     can be undone")
    session.decide()
    assert agent.wait(pending)["changed"]["deleted"]["count"] == 2
    assert "cannot restore" not in session.terminal.text
    assert world.conn("undo", pending["id"], "--yes").returncode == 0
    assert (papers / "thesis.tex").read_text() == "years"


def test_a_card_whose_promise_fails_asks_again(world, project):
    session = world.start()
    agent = session.agent()
    pending = agent.propose("rm notes.txt")
    assert session.card()["undoable"]
    project.set_limits("enabled: false")
    assert session.decide()["outcome"] == "asked_again"
    assert session.card()["undo"] == "cannot be undone: undo is off"
    assert (project.root / "notes.txt").exists()
    session.decide()
    assert agent.wait(pending)["exit_code"] == 0


def test_undoable_allow_runs_what_is_saved_and_asks_about_the_rest(world, project):
    world.set_policy(UNDOABLE)
    project.set_limits("max_total_size: 4 MB")
    project.write("huge", os.urandom(2_000_000))
    session = world.start()
    agent = session.agent()
    assert agent.run("rm -r src && ls")["changed"]["deleted"]["count"] == 2
    assert world.log("exec")[0]["decided_by"] == "undo"
    agent.propose("rm huge")
    assert session.card()["undo"] == "cannot be undone: too large"


@pytest.mark.parametrize(
    ("line", "status"), [("rm -r data", "pending"), ("rm -r data; ls", "denied")]
)
def test_undoable_allow_does_not_run_a_line_when_saving_fails(world, project, line, status):
    """Each file would fit, but together with what is saved already they do not."""
    world.set_policy(UNDOABLE)
    project.set_limits("max_total_size: 4 MB, max_file_size: 1 kB")
    project.write("data/a", os.urandom(900_000))
    world.write(project.store / "ballast", "x" * 3_500_000)
    session = world.start()
    assert session.agent().run(line, wait_seconds=0)["status"] == status
    assert (project.root / "data/a").exists()


def test_a_command_in_another_folder_and_the_agents_own_scratch(world, project):
    other = Project(world.home, "other")
    other.write("tidy.py", TIDY)
    agent = world.start().agent()
    agent.run("(cd ../other && python3 tidy.py)")
    assert world.conn("undo", "--yes").returncode == 0
    assert other.read("notes.txt") == "notes.txt\n"
    agent.run("mkdir scratch && seq 3 | split -l 1 - scratch/part")
    assert agent.run("rm -r scratch")["status"] == "finished"


def test_an_agents_own_undo_asks_and_is_not_charged_to_it(world, project):
    session = world.start()
    agent = session.agent()
    agent.run("echo more >> notes.txt")
    result = session.approved(agent, "conn undo --yes")
    assert (result["label"], result["exit_code"]) == ("undo or redo", 0)
    assert [record.kind for record in project.records] == ["undo", "command"]


def test_two_sessions_and_a_hook_share_one_record(world, project):
    agents = [world.start(name=name).agent() for name in ("one", "two")]
    agents[0].run("echo 1 >> notes.txt")
    world.through_hook("echo 2 >> notes.txt")
    agents[1].run("echo 3 >> notes.txt")
    assert [record.session for record in project.records] == ["two", None, "one"]
    for left in ("1\n2\n", "1\n", ""):
        world.conn("undo", "--yes")
        assert project.read("notes.txt") == f"notes.txt\n{left}"


def test_a_command_runs_when_undo_is_broken(world, project):
    world.write(world.config / "undo", "in the way")
    assert world.start().agent().run("touch new")["exit_code"] == 0


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_notice_stands_above_a_prompt_of_two_rows(world, project, shell):
    project.write("tidy.py", TIDY)
    session = world.start(shell=shell)
    setting = {"bash": r"PS1='upper\nlower '", "zsh": r"PS1=$'upper\nlower '"}
    session.run(setting.get(shell, "function fish_prompt; printf 'upper\\nlower '; end"))
    session.agent().run("python3 tidy.py")
    session.terminal.shows("brings it back")
    rows = [row.strip() for row in session.terminal.rows]
    at = next(number for number, row in enumerate(rows) if "brings it back" in row)
    assert rows[at + 1 : at + 3] == ["upper", "lower"]


def test_a_command_that_is_still_running_is_mentioned(world, project):
    project.write("serve.py", TIDY + "print('serving'); input()")
    session = world.start()
    id = session.agent().run("python3 serve.py", wait_seconds=0)["id"]
    session.terminal.shows("serving")
    assert f"conn undo {id}" in world.conn("undo", "--yes").stderr
    session.terminal.menu("u")
    session.terminal.shows("has not reported its end")
