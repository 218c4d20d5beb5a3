"""Which changes of a target make its card ask again."""

import os
import subprocess

import pytest

from conn.control.drift import has_drifted
from conn.library import script_context
from conn.policy.facts import with_facts
from conn.policy.judge import judge
from conn.policy.rules.load import policy_in
from conn.policy.verdict import Judgement, Segment, Target
from tests.support.programs import need


@pytest.mark.parametrize(
    ("line", "change", "drifts"),
    [
        ("rm -r work", "true", False),
        ("rm -r work", "echo more >> work/1; touch work/new", False),
        ("rm -r work", "touch work/new-{1..20}", True),
        ("rm -r work", "rm work/[1-5]*", True),
        ("rm -r work", "seq 10000 > work/1", True),
        ("rm -r work", "mkdir work/.git", True),
        ("rm work/1", "seq 10000 > work/1", True),
        ("git reset --hard", "true", False),
        ("git reset --hard", "echo edited > kept", True),
    ],
)
def test_real_changes(home, line, change, drifts):
    def run(script):
        env = {"HOME": str(home), "PATH": os.environ["PATH"]}
        subprocess.run([need("bash"), "-ec", script], cwd=project, env=env, check=True)

    project = home / "project"
    project.mkdir()
    run("git init -q; echo a > kept; git add kept; git -c user.name=t -c user.email=t commit -qm a")
    run("mkdir work; for n in {1..50}; do echo text > work/$n; done; echo work > .gitignore")
    context = script_context(str(project), str(home / ".conn"))
    judgement = judge(line, policy_in(context.config_dir), context)
    shown = with_facts(judgement, context)
    run(change)
    assert has_drifted(shown, with_facts(judgement, context)) is drifts


def counted(entries, capped=False):
    target = Target("/a", "/a", "delete", entries=entries, entries_capped=capped)
    return Judgement("confirm", segments=(Segment("", None, "confirm", targets=(target,)),))


@pytest.mark.parametrize(
    ("shown", "now", "drifts"),
    [
        (counted(20_000, capped=True), counted(35_000, capped=True), False),
        (counted(20_000, capped=True), counted(35_000), False),
        (counted(20_000, capped=True), counted(3), True),
        (counted(20_000), counted(9_000, capped=True), False),
        (counted(3), counted(9_000, capped=True), True),
        (counted(3), counted(None), False),
        (counted(None), counted(3), True),
    ],
)
def test_a_count_that_ran_out_of_time_is_a_lower_bound(shown, now, drifts):
    assert has_drifted(shown, now) is drifts
