import json
import subprocess
from datetime import datetime, timedelta

import pytest

from tests.support.project import Project


@pytest.fixture
def project(world):
    return Project(world.home, "work")


def test_it_previews_and_asks(world, project):
    project.run("rm notes.txt; touch new")
    for answer, said in (("n", "Nothing was changed"), ("y", "Undone: 1 restored, 1 removed")):
        terminal = world.terminal("undo")
        terminal.shows("Undo? [y/N]")
        assert "restore  notes.txt" in terminal.text and "remove   new" in terminal.text
        terminal.type(f"{answer}\r")
        terminal.shows(said)
        assert (project.root / "notes.txt").exists() == (answer == "y")
    assert "undo of" in world.conn("log").stdout


def test_with_nobody_to_ask_nothing_changes(world, project):
    project.run("rm notes.txt")
    done = subprocess.run(
        ["conn", "undo"], cwd=world.work, env=world.env, input="", capture_output=True, text=True
    )
    assert (done.returncode, "--yes" in done.stderr) == (1, True)
    assert not (project.root / "notes.txt").exists()


def test_undo_and_redo_walk_back_and_forth(world, project):
    for number in (1, 2, 3):
        project.run(f"echo {number} > notes.txt")
    for verb, content in zip(["undo", "undo", "redo", "redo", "undo"], "21232", strict=True):
        assert world.conn(verb, "--yes").returncode == 0
        assert project.read("notes.txt") == f"{content}\n"
    assert world.conn("undo", "--since", "20m", "--yes").returncode == 0
    assert project.read("notes.txt") == "notes.txt\n"
    assert "No agent command is left to undo in ~/work" in world.conn("undo").stderr


def test_what_changed_since_is_named_and_needs_force(world, project):
    id = project.run("echo bad | tee notes.txt .env").id
    project.write("notes.txt", "mine")
    said = world.conn("undo", id, "--yes").stdout
    assert "leave    notes.txt  (changed since)" in said and f"conn undo {id} --force" in said
    assert (project.read("notes.txt"), project.read(".env")) == ("mine", ".env\n")
    world.conn("undo", "--force", "--yes")
    assert project.read("notes.txt") == "notes.txt\n"
    world.conn("redo", "--yes")
    assert project.read("notes.txt") == "mine"


def test_the_list(world, project):
    first, second = project.run("rm notes.txt # \x1b[2J"), project.run("touch a b")
    project.take_back(second)
    listed = json.loads(world.conn("undo", "--list", "--json").stdout)
    assert [(each["kind"], each["summary"], each["state"]) for each in listed] == [
        ("undo", "2 deleted", None),
        ("command", "2 created", "undone"),
        ("command", "1 deleted", None),
    ]
    shown = world.conn("undo", "--list").stdout
    assert first.id in shown and "\\e[2J" in shown and "\x1b" not in shown


def test_the_diff_is_one_that_patch_reads(world, project):
    project.write("query.sql", "-- a comment\nselect 1;")
    project.run("echo more >> notes.txt; echo 'select 2;' > query.sql; rm .env; echo new > new")
    diff = world.conn("diff").stdout
    assert "--- a/notes.txt\n+++ b/notes.txt\n@@ -1 +1,2 @@\n notes.txt\n+more\n" in diff
    subprocess.run(["git", "apply", "-R"], input=diff, text=True, cwd=project.root, check=True)
    assert project.read("query.sql") == "-- a comment\nselect 1;"


def test_the_diff_has_colour_on_a_terminal(world, project):
    project.run("echo more >> notes.txt")
    terminal = world.terminal("diff")
    assert terminal.exit_status() == 0
    assert b"\x1b[32m+more" in terminal.received


def test_forgetting_empties_the_store_and_the_doctor_shows_its_size(world, project):
    id = project.run("rm notes.txt").id
    assert "for 1 project" in world.conn("doctor").stdout
    assert "is empty" in world.conn("undo", "--forget", "--yes").stdout
    assert not (world.config / "undo").exists()
    for verb in ("undo", "diff"):
        done = world.conn(verb, id)
        assert (done.returncode, f"No changes are saved for {id}" in done.stderr) == (1, True)


@pytest.mark.parametrize("words", ["a --since 1h", "--json", "--forget a", "--since soon"])
def test_bad_usage(world, words):
    assert world.conn("undo", *words.split()).returncode == 2


def test_a_command_that_cannot_be_undone_points_to_the_one_before(world, project):
    earlier = project.run("touch one").id
    project.run("echo more >> notes.txt")
    project.write("notes.txt", "mine")
    assert f"conn undo {earlier}" in world.conn("undo", "--yes").stdout


def test_since_takes_the_last_time_that_the_clock_showed(world, project):
    project.run("rm notes.txt")
    soon = datetime.now() + timedelta(minutes=10)
    assert world.conn("undo", "--since", f"{soon:%H:%M}", "--yes").returncode == 0
    assert project.read("notes.txt") == "notes.txt\n"
    assert "is not a time" in world.conn("undo", "--since", "25:00").stderr
