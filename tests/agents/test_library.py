import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import conn
from conn import Judge, PolicyError

PROGRAM = """\
from conn import Judge

judgement = Judge().check("git push --force", cwd=".")
print(judgement.verdict)
"""


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


def test_three_lines_give_a_verdict_and_record_nothing(home):
    assert python("-c", PROGRAM, cwd=home).stdout == "confirm\n"
    assert not (home / ".conn/audit.jsonl").exists()


def test_a_type_checker_knows_the_names(tmp_path):
    (tmp_path / "agent.py").write_text(PROGRAM + "reveal_type(judgement.label)\n")
    done = python("-m", "mypy", "--strict", "agent.py", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert '"str | None"' in done.stdout.replace("builtins.", "")


def test_the_users_policy_is_the_default_and_another_may_be_named(home):
    (home / ".conn").mkdir()
    (home / ".conn/policy.yaml").write_text("default: deny")
    (home / "mine.yaml").write_text("default: confirm")
    assert Judge().check("ls").verdict == "deny"
    assert Judge(home / "mine.yaml").check("ls").verdict == "confirm"


def test_targets_are_resolved_in_the_given_directory(home):
    (home / ".ssh").mkdir()
    judgement = Judge().check("rm config", cwd=home / ".ssh")
    assert (judgement.verdict, judgement.label) == ("deny", "protected path")
    assert [target.path for target in judgement.segments[0].targets] == [f"{home}/.ssh/config"]


@pytest.mark.parametrize(("text", "cause"), [(None, "cannot read"), ("\ndenny: []", ":2: unknown")])
def test_a_policy_that_cannot_be_used_raises(home, text, cause):
    if text:
        (home / "mine.yaml").write_text(text)
    with pytest.raises(PolicyError, match=cause):
        Judge(home / "mine.yaml")


def test_threads_may_share_a_judge(home):
    judge, lines = Judge(), ["ls", "git push --force", "touch ~/.ssh/config; rm ~/.ssh/config"] * 50
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda line: judge.check(line, cwd=home).verdict, lines))
    assert verdicts == ["allow", "confirm", "deny"] * 50


def test_only_the_listed_names_are_offered():
    assert [getattr(conn, name).__name__ for name in conn.__all__] == conn.__all__
    with pytest.raises(ImportError):
        from conn import script_context  # noqa: F401
