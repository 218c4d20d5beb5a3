"""Without inotify, a project whose walk outlasts a card or a first copy is still covered."""

from contextlib import closing

import pytest

from conn.undo.answers import Limits, Record, Saved
from conn.undo.project import Project


@pytest.fixture
def keep(project, monkeypatch):
    """Opens the project as a keeper would, for which every walk is a long one."""
    monkeypatch.setattr("conn.undo.project.CARD_SECONDS", 0)
    monkeypatch.setattr("conn.undo.project.PROJECT_SECONDS", 0)
    monkeypatch.setattr("conn.undo.recorder.PROJECT_SECONDS", 0)
    project.store.mkdir(parents=True)
    places = map(str, (project.store, project.root, project.config))
    arguments = (*places, Limits(min_free_space=0))
    return lambda: closing(Project(*arguments, use_inotify=False))


def copy_all(kept):
    while kept.work():
        pass
    kept.store.commit()


def delete_a_new_file(project, kept):
    draft = project.write("draft.md")
    record = Record("1", "command", None, "agent:tester", "tidy", str(project.root), 0)
    saved = kept.before(list(record), [], None)
    draft.unlink()
    return saved.project, project.relative(kept.after("1").only_here)


@pytest.mark.parametrize("quickly_walked", [0, 10_000])
def test_a_card_goes_by_the_last_walk(project, keep, monkeypatch, quickly_walked):
    monkeypatch.setattr("conn.undo.manifest._QUICKLY_WALKED", quickly_walked)
    root, notes = str(project.root), str(project.root / "notes.txt")
    with keep() as kept:
        assert kept.could_save(root, []).project == "not saved yet"
        copy_all(kept)
        assert kept.could_save(root, [notes]) == Saved("", {notes: ""})


def test_a_command_waits_for_the_walk_of_a_known_project(project, keep):
    with keep() as kept:
        copy_all(kept)
        assert delete_a_new_file(project, kept) == ("", ["draft.md"])


def test_a_new_keeper_knows_the_project_from_its_store(project, keep):
    with keep() as kept:
        copy_all(kept)
    with keep() as kept:
        assert delete_a_new_file(project, kept) == ("", ["draft.md"])


def test_a_command_does_not_wait_for_the_first_walk(project, keep):
    with keep() as kept:
        assert delete_a_new_file(project, kept) == ("not saved yet", [])
