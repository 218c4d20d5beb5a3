"""A project with a real keeper, in which a test plays the agent's commands."""

import itertools
import os
import stat
import subprocess
from pathlib import Path

import psutil

from conn.undo.client import Undo
from conn.undo.places import store_dir
from tests.support.terminal import eventually

_GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"]
_ids = itertools.count(1)


def git(folder, *args):
    return subprocess.run([*_GIT, "-C", folder, *args], check=True, capture_output=True).stdout


def tree(root):
    """All that undo promises to bring back."""
    found = {}
    for folder, folders, names in os.walk(root):
        for path in (os.path.join(folder, name) for name in folders + names):
            mode = os.lstat(path).st_mode
            content = Path(path).read_bytes() if stat.S_ISREG(mode) else None
            content = os.readlink(path) if stat.S_ISLNK(mode) else content
            found[os.path.relpath(path, root)] = (mode, content)
    return found


class Project:
    """Git holds README.md and src/app.py. It ignores .env, and has never seen notes.txt."""

    def __init__(self, home, name="shop"):
        self.home, self.root, self.config = home, home / name, home / ".conn"
        self.undo = Undo(str(self.config))
        self.store = Path(store_dir(str(self.config), str(self.root)))
        for name in ("README.md", "src/app.py", "notes.txt", ".env"):
            self.write(name, f"{name}\n")
        self.write(".gitignore", ".env\nbuild/\n")
        git(self.root, "init", "-qb", "main")
        git(self.root, "add", "README.md", "src", ".gitignore")
        git(self.root, "commit", "-qm", "Start")

    def write(self, path, content="content\n"):
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, path):
        return (self.root / path).read_text()

    def set_limits(self, text):
        self.write(self.config / "settings.yaml", f"undo: {{{text}}}")

    def begin(self, line="a command", targets=(), cwd=None, pid=None):
        id, targets = f"{next(_ids):08x}", [str(self.root / target) for target in targets]
        whose = {"session": "main", "actor": "agent:tester", "pid": pid}
        self.saved = self.undo.before(
            id, line=line, cwd=str(cwd or self.root), targets=targets, **whose
        )
        return id

    def run(self, line, targets=(), cwd=None):
        """Run a shell line as an agent's command, and return what it changed."""
        id = self.begin(line, targets, cwd)
        env = {**os.environ, "GIT_CONFIG_PARAMETERS": "'user.name=t' 'user.email=t@example.com'"}
        subprocess.run(line, shell=True, check=True, cwd=cwd or self.root, env=env)
        return self.undo.after(id)

    def take_back(self, *changes, force=False):
        """Returns why each path was left alone."""
        outcome = self.undo.undo([changed.id for changed in changes], force)
        assert outcome.error == "", outcome
        return {os.path.relpath(file.path, self.root): file.why for file in outcome.left}

    def redo(self):
        undos = [record for record in self.records if record.kind == "undo" and record.is_open()]
        return self.take_back(undos[0])

    def relative(self, paths):
        return [path.removeprefix(f"{self.root}/") for path in paths.first]

    @property
    def records(self):
        return self.undo.history(str(self.root)).records

    @property
    def keeper(self):
        pid = self.store / "pid"
        return psutil.Process(int(eventually(lambda: pid.exists() and pid.read_text())))

    def kill_keeper(self):
        keeper = self.keeper
        keeper.kill()
        (self.store / "pid").unlink()
        eventually(lambda: is_dead(keeper))


def is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
