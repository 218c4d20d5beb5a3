"""What comes back, and what is left alone."""

import os
import random
import shutil
from pathlib import Path

import pytest

from tests.support.project import git, tree

ODD_NAMES = ["two\nlines", " -dash ", "caf\u00e9", "a'b\"c", os.fsdecode(b"not-\xff-utf8")]


@pytest.mark.parametrize(
    "line",
    [
        "rm .env notes.txt",
        ": > notes.txt; sed -i.bak s/src/x/ src/app.py",
        "rm -r src empty",
        "rm -rf .git",
        "rm -rf vendor",
        "chmod 755 .env; chmod 700 src",
        "rm link; ln -s notes.txt link; rm notes.txt; ln -s /nowhere notes.txt",
        "mv src lib; mkdir src; mv notes.txt src/app.py",
        "rm -r src; echo now a file > src; rm notes.txt; mkdir -p notes.txt/deep",
        "git add -A 2>/dev/null; git commit -qm all; git checkout -qb other",
        "git stash -qu; git stash clear; git gc -q --prune=now",
        "git clean -qffdx",
        "echo more >> twin",
        "cd ..; rm -rf shop",
    ],
)
def test_an_accident_is_undone_exactly_and_can_be_redone(either, line):
    root = either.root
    (root / ".env").chmod(0o600)
    (root / "empty").mkdir()
    (root / "link").symlink_to("README.md")
    os.link(either.write("original", "one\r\ntwo\r\n"), root / "twin")
    either.write("vendor/lib/a.c")
    git(root / "vendor/lib", "init", "-q")
    git(root / "vendor/lib", "add", ".")
    git(root / "vendor/lib", "commit", "-qm", "Nested")
    before = tree(root)
    changed = either.run(line)
    after = tree(root)
    assert after != before and either.saved.why == changed.why == ""
    assert either.take_back(changed) == {}
    assert tree(root) == before
    git(root, "fsck", "--full")
    assert either.redo() == {}
    assert tree(root) == after


def shuffle_files(root, dice):
    """One random operation. Those that make no sense where they land fail, and change nothing."""
    paths = sorted(root / path for path in tree(root) if not path.startswith(".git"))
    folders = [root, *(path for path in paths if path.is_dir() and not path.is_symlink())]
    new = dice.choice(folders) / dice.choice(["a", "b", "c", "d.txt", *ODD_NAMES])
    old = dice.choice(paths or [new])
    content = dice.randbytes(dice.choice([0, 4, 4, 4, 3000]))

    def same_size_and_time():
        status = old.stat()
        old.write_bytes(dice.randbytes(status.st_size))
        os.utime(old, ns=(status.st_atime_ns, status.st_mtime_ns))

    operations = [
        *[lambda: new.write_bytes(content), new.mkdir] * 3,
        lambda: old.write_bytes(content),
        lambda: old.chmod(dice.choice([0o700, 0o750, 0o755])),
        lambda: old.rename(new),
        lambda: new.symlink_to(dice.choice(["a", "d.txt", "missing"])),
        lambda: os.link(old, new, follow_symlinks=False),
        lambda: shutil.rmtree(old),
        old.unlink,
        same_size_and_time,
    ]
    try:
        dice.choice(operations)()
    except OSError:
        return


@pytest.mark.parametrize("seed", range(8))
def test_random_commands_are_undone_one_by_one_and_all_at_once(either, seed):
    dice, states, commands = random.Random(seed), [tree(either.root)], []
    for _ in range(12):
        id = either.begin()
        for _ in range(dice.randrange(1, 15)):
            shuffle_files(either.root, dice)
        changed, now = either.undo.after(id), tree(either.root)
        assert bool(changed.total) == (now != states[-1])
        if changed.total:
            states.append(now)
            commands.append(changed)
    assert either.take_back(*commands) == {}
    assert tree(either.root) == states[0]
    assert either.redo() == {}
    for changed in reversed(commands):
        assert tree(either.root) == states.pop()
        assert either.take_back(changed) == {}
    assert [tree(either.root)] == states


@pytest.mark.parametrize("seed", range(12))
def test_a_redo_brings_all_back_even_where_files_were_too_large_to_save(project, seed):
    project.set_limits("max_file_size: 1 kB")
    dice, commands = random.Random(seed), []
    for _ in range(12):
        id = project.begin()
        for _ in range(dice.randrange(1, 15)):
            shuffle_files(project.root, dice)
        if (changed := project.undo.after(id)).total:
            commands.append(changed)
        before = tree(project.root)
        if commands and project.undo.preview([each.id for each in commands[-3:]]).taken:
            project.take_back(*commands[-3:])
            assert project.redo() == {}
        assert tree(project.root) == before


def test_names_with_newlines_or_invalid_utf8(either):
    for name in ODD_NAMES:
        either.write(f"{name}/{name}", "kept")
    before = tree(either.root)
    changed = either.run("find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -r {} +")
    assert all(row.replace("\t", "").isprintable() for row in either.undo.diff(changed.id))
    either.take_back(changed)
    assert tree(either.root) == before


def test_the_persons_changes_between_commands_stay(either):
    first = either.run("echo 1 >> notes.txt; rm .env")
    either.write("notes.txt", "mine")
    either.write("also-mine")
    (either.root / "README.md").unlink()
    second = either.run("echo 2 >> notes.txt")
    assert either.take_back(first, second) == {"notes.txt": "changed since"}
    assert (either.read("notes.txt"), either.read(".env")) == ("mine", ".env\n")
    assert (either.root / "also-mine").exists() and not (either.root / "README.md").exists()


def test_force_takes_what_changed_since_and_can_be_redone(either):
    changed = either.run("echo bad > notes.txt")
    either.write("notes.txt", "mine")
    assert either.take_back(changed) == {"notes.txt": "changed since"}
    assert either.take_back(changed, force=True) == {}
    assert either.read("notes.txt") == "notes.txt\n"
    either.redo()
    assert either.read("notes.txt") == "mine"


def test_a_folder_that_the_person_has_since_filled_is_not_removed(project):
    changed = project.run("mkdir out; touch out/a")
    project.write("out/mine")
    assert project.take_back(changed, force=True) == {"out": "holds other files"}
    assert os.listdir(project.root / "out") == ["mine"]


def test_a_repository_is_restored_whole_or_not_at_all(either):
    changed = either.run("git add notes.txt; git commit -qm notes")
    git(either.root, "branch", "mine")
    as_left = tree(either.root / ".git")
    assert either.take_back(changed) == {".git": "changed since"}
    assert tree(either.root / ".git") == as_left


def test_git_status_neither_counts_as_a_change_nor_stands_in_the_way(either):
    assert either.run("touch README.md; git status >/dev/null").total == 0
    changed = either.run("git add notes.txt; git commit -qm notes")
    (either.root / "README.md").touch()
    git(either.root, "status")
    assert either.take_back(changed) == {}
    assert git(either.root, "log", "--format=%s") == b"Start\n"


def test_saving_writes_nothing_to_the_project(either):
    def stamps():
        return {path: path.lstat().st_ctime_ns for path in either.root.rglob("*")}

    before = stamps()
    either.run("true")
    assert stamps() == before


@pytest.mark.parametrize("force", [False, True])
def test_nothing_is_written_through_a_link_that_replaced_a_folder(either, force):
    outside = either.write(either.home / "outside/app.py", "theirs").parent
    changed = either.run("echo bad > src/app.py; echo new > src/new.py")
    shutil.rmtree(either.root / "src")
    (either.root / "src").symlink_to(outside)
    either.write(outside / "new.py", "new\n")
    before = tree(outside)
    assert "src/app.py" in either.take_back(changed, force=force)
    assert tree(outside) == before


def test_a_command_that_replaces_a_folder_by_a_link_is_undone(either):
    outside = either.write(either.home / "outside/app.py", "theirs").parent
    before = tree(either.home / "shop"), tree(outside)
    either.take_back(either.run("rm -r src; ln -s ../outside src"))
    assert (tree(either.root), tree(outside)) == before


def test_named_targets_outside_the_project(either):
    folder = either.write(either.home / "papers/thesis.tex", "years").parent
    other = either.write(either.home / "other.txt", "not named")
    before = tree(folder)
    changed = either.run("rm -r ../papers; echo x > ../other.txt", targets=[folder])
    assert either.take_back(changed) == {}
    assert (tree(folder), other.read_text()) == (before, "x\n")


def test_the_home_folder_is_never_tracked_whole(project):
    named = project.write(project.home / "named.txt", "kept")
    changed = project.run("rm named.txt shop/notes.txt", [named], cwd=project.home)
    assert (project.saved.project, project.saved.targets_why) == ("not in a project folder", "")
    assert changed.deleted.first == (str(named),)


def test_a_folder_without_git_is_a_project_too(project):
    plan = project.write(project.home / "plain/plan.txt", "kept")
    project.take_back(project.run("rm plan.txt", cwd=plan.parent))
    assert plan.read_text() == "kept"


def test_caches_and_build_output_are_skipped_unless_git_holds_them(either):
    for name in ("node_modules/a/b.js", "build/out.o", "src/__pycache__/a.pyc", "dist/kept.js"):
        either.write(name)
    changed = either.run("echo x | tee node_modules/a/b.js build/out.o src/*/*.pyc dist/kept.js")
    assert either.relative(changed.modified) == ["dist/kept.js"]


def test_only_what_git_cannot_restore_counts_as_an_only_copy(project):
    changed = project.run("rm README.md .env; : > notes.txt; mv src/app.py src/main.py")
    assert project.relative(changed.only_here) == [".env", "notes.txt"]


def test_a_burst_that_overflows_the_watcher_is_found_all_the_same(either):
    limit = Path("/proc/sys/fs/inotify/max_queued_events")
    id, keeper = either.begin(), either.keeper
    keeper.suspend()
    for number in range(min(int(limit.read_text()) if limit.exists() else 0, 100_000) + 2):
        os.utime(either.root / (".env" if number % 2 else "README.md"))
    (either.root / "src/app.py").unlink()
    keeper.resume()
    assert either.relative(either.undo.after(id).deleted) == ["src/app.py"]


def test_commands_that_overlap_say_so(project):
    slow = project.begin("slow")
    quick = project.run("rm notes.txt")
    project.undo.after(slow)
    [caution] = project.undo.preview([quick.id]).cautions
    assert f"{slow} (slow) ran at the same time" in caution


def test_the_persons_script_in_a_virtual_environment_is_saved(either):
    either.write("ml/pyvenv.cfg")
    either.write("ml/lib/package.py")
    either.run("true")
    either.write("ml/train.py", "mine")
    changed = either.run("git clean -qfd", targets=["."])
    assert either.take_back(changed) == {"ml/lib": "was not saved: installed packages"}
    assert either.read("ml/train.py") == "mine"


@pytest.mark.parametrize("lines", [["mv src lib"], ["mv src a", "mkdir b; mv a b/c"]])
def test_what_was_renamed_without_being_saved_is_moved_back(either, lines):
    either.set_limits("max_file_size: 2 kB")
    either.write("src/node_modules/a.js")
    either.write("src/large", "x" * 3000)
    os.utime(either.root / "src/node_modules", (0, 0))
    os.utime(either.root / "src/large", (0, 0))
    before = tree(either.root)
    changes = [either.run(line) for line in lines]
    after = tree(either.root)
    assert not any(changed.unsaved.total or changed.only_here.total for changed in changes)
    assert either.take_back(*changes) == {}
    assert tree(either.root) == before
    assert either.redo() == {}
    assert tree(either.root) == after


def test_a_package_goes_with_its_bytecode(project):
    changed = project.run("mkdir pkg; touch pkg/a.py")
    project.write("pkg/__pycache__/a.pyc")
    assert project.take_back(changed) == {}
    assert not (project.root / "pkg").exists()


def test_what_may_be_all_that_is_left_of_an_unsaved_file_stays(project):
    project.set_limits("max_file_size: 2 kB")
    project.write("large", "x" * 3000)
    assert project.take_back(project.run("gzip < large > packed; rm large")) == {
        "large": "was not saved: too large",
        "packed": "may hold what was not saved",
    }


def test_a_file_that_came_from_outside_is_removed_with_a_caution(project):
    os.utime(project.write("../report.csv"), (0, 0))
    [caution] = project.undo.preview([project.run("mv ../report.csv .").id]).cautions
    assert caution.startswith("report.csv is older than the command")
