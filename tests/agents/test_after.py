"""Undo for an agent's own shell tool."""

import json
import os
import subprocess

import pytest

from tests.support.project import Project, git

CLAUDE = {"tool_name": "Bash", "tool_use_id": "use-1", "session_id": "s"}


def events(client, line):
    """What the client sends before a command, and after it."""
    arguments = {"command": line}
    if client == "copilot":
        call = {"sessionId": "s", "toolName": "bash", "toolArgs": json.dumps(arguments)}
        return call, call | {"toolResult": {"resultType": "success"}}
    call, *names = {
        "claude": (CLAUDE | {"tool_input": arguments}, "PreToolUse", "PostToolUseFailure"),
        "codex": (CLAUDE | {"tool_input": arguments}, "PreToolUse", "PostToolUse"),
        "gemini": (
            {"tool_name": "run_shell_command", "tool_input": arguments, "session_id": "s"},
            "BeforeTool",
            "AfterTool",
        ),
        "cursor": (
            arguments | {"conversation_id": "s"},
            "beforeShellExecution",
            "afterShellExecution",
        ),
    }[client]
    return [call | {"hook_event_name": name} for name in names]


@pytest.fixture
def project(world):
    return Project(world.home, "work")


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "cursor", "copilot"])
def test_each_clients_command_can_be_undone_by_the_id_in_the_log(world, project, client):
    for _ in range(2):
        before, after = events(client, "python3 grow.py")
        world.hook(before, client)
        project.write("notes.txt", project.read("notes.txt") + "more\n")
        world.hook(after, client)
    ids = [record["id"] for record in world.log("hook")]
    assert [record["id"] for record in world.log("exec_changed")] == ids
    assert f"1 modified (conn diff {ids[0]})" in world.conn("log").stdout
    assert world.conn("undo", ids[1], "--yes").returncode == 0
    assert project.read("notes.txt") == "notes.txt\nmore\n"


def test_the_person_is_told_of_a_lost_file(world, project):
    project.write("tidy.py", "import os; os.remove('.env')")
    said = world.through_hook("python3 tidy.py")["systemMessage"]
    assert f".env was lost, and git cannot restore it. `conn undo {project.records[0].id}`" in said


def test_tidying_its_own_scratch_folder_needs_no_question(world, project):
    world.through_hook("mkdir scratch && seq 3 | split -l 1 - scratch/part")
    assert world.hook(events("claude", "rm -r scratch")[0]) is None
    asked = world.hook(events("claude", "rm -r src")[0])["hookSpecificOutput"]
    assert asked["permissionDecisionReason"].endswith("Undo: can be undone.")


def test_a_line_that_the_person_refused_takes_none_of_their_changes(world, project):
    world.hook(events("claude", "rm -r src")[0])
    project.write("notes.txt", "mine")
    done = world.conn("undo", "--yes")
    assert (done.returncode, project.read("notes.txt")) == (1, "mine")
    assert "has not reported its end" in done.stderr
    assert json.loads(world.conn("undo", "--list", "--json").stdout) == []


def test_undoable_allow_passes_only_what_was_saved(world, project):
    world.set_policy("include: [files]\nundoable: allow\n")
    project.set_limits("max_total_size: 4 MB, max_file_size: 1 kB")
    project.write("data/a", os.urandom(900_000))
    assert world.hook(events("claude", "rm -r src")[0]) is None
    world.write(project.store / "ballast", "x" * 3_500_000)
    asked = world.hook(events("claude", "rm -r data")[0])["hookSpecificOutput"]
    assert asked["permissionDecision"] == "ask"
    assert "cannot be undone: the undo store is full" in asked["permissionDecisionReason"]


def test_a_fault_after_the_command_blocks_nothing(world, project):
    before, after = events("claude", "python3 grow.py")
    world.hook(before)
    project.write("new")
    (world.config / "audit.jsonl").unlink()
    (world.config / "audit.jsonl").mkdir()
    done = subprocess.run(
        ["conn", "hook", "claude"], input=json.dumps(after).encode(), env=world.env, stderr=-1
    )
    assert (done.returncode, b"could not record" in done.stderr) == (0, True)
    assert len(project.records) == 1


def test_setting_up_again_adds_the_after_events_to_an_earlier_hook(world):
    world.conn("setup", "claude", "--hook")
    path = world.home / ".claude/settings.json"
    whole = json.loads(path.read_text())
    assert list(whole["hooks"]) == ["PreToolUse", "PostToolUse", "PostToolUseFailure"]
    path.write_text(json.dumps({"hooks": {"PreToolUse": whole["hooks"]["PreToolUse"]}}))
    assert "it has no PostToolUse hook" in world.conn("doctor").stdout
    world.conn("setup", "claude")
    assert json.loads(path.read_text()) == whole


@pytest.mark.parametrize("kind", ["worktree add -q ../other", "submodule add -q ../origin other"])
def test_a_commit_that_is_kept_in_another_tree_comes_back(world, project, kind):
    git(project.root, "clone", "-q", ".", "../origin")
    git(project.root, "-c", "protocol.file.allow=always", *kind.split())
    world.work = other = (project.root / kind.split()[-1]).resolve()
    project.write(other / "new.txt")
    git(other, "add", ".")
    git(other, "commit", "-qm", "Unpushed")
    head = git(other, "rev-parse", "HEAD")
    world.set_policy("include: [git]\nundoable: allow\n")
    world.through_hook("git reset -q --hard HEAD~1")
    assert git(other, "rev-parse", "HEAD") != head
    assert world.conn("undo", "--yes").returncode == 0
    assert (git(other, "rev-parse", "HEAD"), git(other, "status", "-s")) == (head, b"")


def test_a_new_work_tree_goes_with_its_entry_in_the_repository(world, project):
    world.through_hook("git worktree add -q ../other")
    assert world.conn("undo", "--yes").returncode == 0
    assert not (world.home / "other").exists()
    assert b"other" not in git(project.root, "worktree", "list")
