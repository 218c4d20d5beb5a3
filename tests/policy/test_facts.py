"""What the card says would be lost."""

import os
import re
from collections import namedtuple

import pytest

from conn.policy.facts import with_facts
from conn.policy.verdict import Target


def segment(place, line):
    return with_facts(place.judge(line), place.context()).segments[0]


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr("conn.policy.facts._SECONDS", 60)
    monkeypatch.setattr("conn.policy.facts._SECONDS_TO_COUNT", 30)


@pytest.mark.parametrize(
    ("line", "losses"),
    [
        ("rm -r lib", ("3 files, 69 B", "1 uncommitted file", "1 untracked file")),
        ("rm -r exports", ("26 B", "1 untracked file")),
        ("rm todo.txt", ("16 B", "untracked")),
        ("echo > lib/edited.py", ("16 B", "uncommitted changes")),
        ("git reset --hard", ("1 uncommitted file",)),
        ("git checkout .", ("1 uncommitted file",)),
        ("git clean -fd exports", ("1 untracked file",)),
        ("rm README.md", ()),
    ],
)
def test_losses(shared, line, losses):
    assert segment(shared, line).targets[0].losses == losses


def test_a_folder_is_counted_to_its_depth(shared):
    (target,) = segment(shared, "rm -r lib").targets
    assert (target.exists, target.git_repo, target.entries) == (True, False, 4)
    assert not target.entries_capped


@pytest.mark.parametrize(("line", "is_top"), [("rm -rf ../shop", True), ("rm -rf .git", False)])
def test_a_repository_has_commits_and_stashes_to_lose(place, line, is_top):
    place.git("stash")
    (target,) = segment(place, line).targets
    assert {"1 unpushed commit", "1 stashed change"} <= set(target.losses)
    assert target.git_repo is is_top
    place.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "1 unpushed commit" not in segment(place, line).targets[0].losses


@pytest.mark.parametrize(
    "line", ["git reset --hard HEAD~1", "git reset HEAD^ --hard 2>&1", "git reset -q --hard @~"]
)
def test_a_reset_loses_the_commits_that_it_leaves(place, line):
    place.git("commit", "-qam", "More")
    assert segment(place, line).targets[0].losses == ("1 unpushed commit",)


def test_ignored_files_count_only_when_they_would_go(place):
    place.write(".git/info/exclude", "exports\n")
    assert "1 ignored path" in segment(place, "git clean -fdx").targets[0].losses
    assert "1 ignored path" not in segment(place, "git clean -fd").targets[0].losses


def test_a_work_tree_inside_a_target(place):
    place.write("dist/fork/.git/HEAD", "x")
    assert "holds 1 git work tree" in segment(place, "rm -r dist").targets[0].losses


def test_a_mount_inside_a_target(shared):
    if not os.path.ismount("/dev/pts"):
        pytest.skip("nothing is mounted under /dev")
    losses = segment(shared, "rm -r /dev").targets[0].losses
    assert any(re.fullmatch(r"holds \d+ mounts?", loss) for loss in losses)


def test_counting_stops_at_its_deadline(shared, monkeypatch):
    monkeypatch.setattr("conn.policy.facts._SECONDS_TO_COUNT", -1)
    (target,) = segment(shared, "rm -r lib").targets
    assert (target.entries, target.entries_capped) == (1, True)


def test_a_target_that_vanished_meanwhile(place):
    judgement = place.judge("rm todo.txt")
    (place.shop / "todo.txt").unlink()
    assert with_facts(judgement, place.context()).verdict == "confirm"


@pytest.mark.parametrize(
    ("options", "name"), [("", "prod-eu"), ("--context dev", "dev"), ("--kubeconfig other", "lab")]
)
def test_the_kubectl_context(place, options, name):
    place.write("../.kube/config", "apiVersion: v1\ncurrent-context: prod-eu\n")
    place.write("other", 'current-context: "lab"\n')
    notes = segment(place, f"kubectl delete ns a {options}").notes
    assert notes == (f"kubectl context: {name}",)


def test_the_targets_of_a_host_that_the_first_release_started(shared):
    judgement = shared.judge("rm todo.txt")
    (now,) = judgement.segments
    fields = Target._fields[: Target._fields.index("losses") + 1]
    target = namedtuple("Target", fields)(*now.targets[0][: len(fields)])
    earlier = judgement._replace(segments=(now._replace(targets=(target,)),))
    assert with_facts(earlier, shared.context()).segments[0].targets[0].losses[0] == "16 B"
