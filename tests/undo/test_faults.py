"""Nothing is lost when the keeper, the disk or the store fails, and no command is held up."""

import contextlib
import os
import random
import resource
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from conn.undo.keeper import MOST_KEEPERS
from conn.undo.places import FORMAT
from tests.support.project import Project, is_dead, tree
from tests.support.terminal import eventually


def fill(project, files, size=2000):
    dice = random.Random(1)
    for number in range(files):
        project.write(f"data/{number:04}", dice.randbytes(size))


def stop_when(project, condition):
    """Let the keeper run in slices, and leave it stopped in the first that meets the condition."""
    keeper = project.keeper
    while True:
        keeper.suspend()
        while keeper.status() != psutil.STATUS_STOPPED:
            pass
        if condition():
            return
        keeper.resume()
        os.sched_yield()


def test_a_keeper_killed_while_it_saves_leaves_a_store_that_works(project):
    fill(project, 400, 50_000)
    before = tree(project.root)
    project.undo.warm(str(project.root))
    stop_when(project, lambda: project.undo.size() > 2_000_000)
    assert project.undo.size() < 20_000_000
    project.kill_keeper()
    project.take_back(project.run("rm -r data", targets=["data"]))
    assert tree(project.root) == before


def test_a_keeper_killed_while_a_command_runs(either):
    id = either.begin()
    either.kill_keeper()
    (either.root / "notes.txt").unlink()
    either.take_back(either.undo.after(id))
    assert either.read("notes.txt") == "notes.txt\n"


def test_a_restore_that_is_killed_says_so_and_can_be_run_again(project):
    fill(project, 1500)
    before, data = tree(project.root), project.root / "data"
    changed = project.run("rm -r data", targets=["data"])
    with ThreadPoolExecutor(1) as thread:
        restoring = thread.submit(project.undo.undo, [changed.id])
        stop_when(project, (data / "0000").exists)
        assert not (data / "1499").exists()
        project.kill_keeper()
        assert "It was not finished" in restoring.result().error
    assert 0 < len(project.undo.preview([changed.id]).taken) <= 1500
    assert project.take_back(changed) == {}
    assert tree(project.root) == before


def test_a_stopped_keeper_does_not_hold_a_command_up(project):
    project.run("true")
    project.keeper.suspend()
    project.begin(targets=["notes.txt"])
    project.keeper.resume()
    assert project.saved.targets_why == "the keeper does not answer"


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file size")
def test_writes_that_fail_halfway_through_a_restore(project):
    project.write("large.bin", b"\0" * 1_040_000)
    before = tree(project.root)
    changed = project.run("echo bad | tee large.bin notes.txt")
    project.keeper.rlimit(resource.RLIMIT_FSIZE, (1_000_000, 1 << 62))
    outcome = project.undo.undo([changed.id])
    assert "run it again" in outcome.error
    assert [(file.action, file.why) for file in outcome.left] == [("leave", "file too large")]
    assert (project.read("large.bin"), project.read("notes.txt")) == ("bad\n", "notes.txt\n")
    project.kill_keeper()
    assert project.take_back(changed) == {}
    assert tree(project.root) == before


FULL_DISK = """
import subprocess, sys
from pathlib import Path
from tests.support.project import Project

home = Path(sys.argv[1])
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "none", home], check=True)
project = Project(home)
project.set_limits("min_free_space: 0")
project.write("large.bin", b"x" * 200_000)
try:
    lost = project.run("rm notes.txt large.bin")
    subprocess.run(f"cat /dev/zero > {home}/filler", shell=True)
    outcome = project.undo.undo([lost.id])
    assert outcome.error, outcome
    project.run("rm README.md", targets=["README.md"])
    assert project.saved.targets_why and not (project.root / "README.md").exists()
    (home / "filler").unlink()
    assert project.take_back(lost) == {}
    assert (project.read("notes.txt"), len(project.read("large.bin"))) == ("notes.txt\\n", 200_000)
finally:
    project.undo.stop()
"""


FEW_WATCHES = """
import sys
from pathlib import Path
from tests.support.project import Project, tree

project = Project(Path(sys.argv[1]))
Path("/proc/sys/user/max_inotify_watches").write_text("40")
try:
    project.run("for n in $(seq 60); do mkdir f$n; echo $n > f$n/a; done")
    before = tree(project.root)
    changed = project.run("rm f*/a")
    assert changed.deleted.total == 60, changed
    assert project.take_back(changed) == {} and tree(project.root) == before
finally:
    project.undo.stop()
"""


def run_in_a_namespace(script, home):
    """There a test can have a disk and limits of its own."""
    private = ["unshare", "--map-root-user", "--mount"]
    if sys.platform != "linux" or subprocess.run([*private, "true"]).returncode:
        pytest.skip("it needs Linux's user and mount namespaces")
    return subprocess.run([*private, sys.executable, "-c", script, home]).returncode


def test_a_disk_that_is_really_full(home):
    assert run_in_a_namespace(FULL_DISK, home) == 0


def test_watches_that_really_run_out(home):
    assert run_in_a_namespace(FEW_WATCHES, home) == 0


def test_the_last_of_the_disk_is_never_taken(project):
    project.set_limits("min_free_space: 1000 TB")
    changed = project.run("rm notes.txt", targets=["notes.txt"])
    assert project.saved.why == "the disk is nearly full"
    assert (project.relative(changed.unsaved), changed.why) == (["notes.txt"], project.saved.why)


def test_a_damaged_copy_is_never_written_over_a_file(project):
    changed = project.run("echo bad > notes.txt")
    with contextlib.closing(sqlite3.connect(project.store / "store.db")) as store, store:
        store.execute("UPDATE chunks SET data = x'00'")
    assert project.take_back(changed) == {"notes.txt": "its saved copy is damaged"}
    assert project.read("notes.txt") == "bad\n"


def test_a_damaged_store_is_named_and_set_aside(project):
    project.run("rm .env")
    project.undo.stop()
    (project.store / "store.db").write_bytes(b"rubbish" * 1000)
    assert "is damaged" in project.undo.history(str(project.root)).error
    project.run("true")
    project.take_back(project.run("rm notes.txt"))
    assert project.read("notes.txt") == "notes.txt\n"
    assert (project.store / "damaged.db").exists()


def test_a_store_that_cannot_be_made(project):
    project.write(project.config / "undo", "in the way")
    assert project.run("true") is None
    assert "cannot be used" in project.saved.why


def test_a_large_file_is_saved_only_as_a_named_target(project):
    project.set_limits("max_file_size: 1 kB")
    for name in ("named", "unnamed"):
        project.write(name, "x" * 2000)
    changed = project.run("rm named unnamed", targets=["named"])
    assert project.take_back(changed) == {"unnamed": "was not saved: too large"}
    assert project.read("named") == "x" * 2000


def test_deleting_something_huge_frees_its_space(project):
    project.set_limits("max_total_size: 4 MB, max_file_size: 1 MB")
    project.write("huge", os.urandom(3_000_000))
    project.run("rm huge", targets=["huge"])
    assert project.saved.targets_why == "too large"
    assert project.undo.size() < 1_000_000


def test_the_oldest_commands_go_when_the_store_is_full(project):
    project.set_limits("max_total_size: 20 MB")
    ids = [project.run("head -c 2000000 /dev/urandom > model").id for _ in range(20)]
    kept = [record.id for record in project.records]
    assert 2 <= len(kept) < 10 and kept == ids[::-1][: len(kept)]
    assert project.undo.size() <= 21_000_000
    assert project.undo.preview(ids[-1:]).left == []


def test_old_commands_expire(project):
    project.run("rm notes.txt")
    project.set_limits("keep_days: 0")
    eventually(lambda: not project.records)


def test_with_undo_off_there_is_no_keeper_and_no_store(project):
    project.set_limits("enabled: false")
    project.undo.warm(str(project.root))
    assert project.run("rm notes.txt") is None
    assert not (project.config / "undo").exists()


def test_the_store_is_private_and_versioned(project):
    project.run("rm .env")
    assert project.store.parent == project.config / f"undo/v{FORMAT}"
    assert stat.S_IMODE((project.config / "undo").stat().st_mode) == 0o700
    assert all(path.stat().st_mode & 0o077 == 0 for path in (project.config / "undo").rglob("*"))


def test_a_command_whose_end_is_not_told_is_undone_only_by_its_id(project):
    id = project.begin("interrupted")
    (project.root / "notes.txt").unlink()
    [record] = project.records
    assert (record.id, record.state, record.is_open(force=True)) == (id, "unfinished", False)
    assert "your own changes too" in project.undo.preview([id]).cautions[0]
    project.take_back(record)
    assert project.read("notes.txt") == "notes.txt\n"


def test_looking_at_a_running_command_does_not_end_it(project):
    id = project.begin()
    (project.root / "notes.txt").unlink()
    assert project.records
    (project.root / ".env").unlink()
    assert project.undo.after(id).deleted.total == 2
    assert [record.state for record in project.records] == [""]


def test_a_session_that_dies_leaves_its_command_unfinished(project):
    session = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    project.begin(pid=session.pid)
    (project.root / "notes.txt").unlink()
    session.communicate()
    assert eventually(lambda: project.records)[0].state == "unfinished"


def test_keepers_do_not_pile_up_and_one_with_a_running_command_stays(project):
    working = Project(project.home, "working")
    running = working.begin()
    stays = working.keeper
    before, changed = tree(project.root), project.run("rm notes.txt")
    oldest = project.keeper
    recent = [Project(project.home, f"other-{number}") for number in range(MOST_KEEPERS)]
    for other in recent:
        other.run("touch new")
    eventually(lambda: is_dead(oldest))
    assert not any(map(is_dead, (stays, *(other.keeper for other in recent))))
    (working.root / ".env").unlink()
    assert working.undo.after(running).deleted.total == 1
    assert project.take_back(changed) == {} and tree(project.root) == before
