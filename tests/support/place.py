"""A home with a project in it, and a judge that stands there. No judged line is ever run."""

import subprocess

import pytest

from conn.analysis.context import Context, ShellSilent
from conn.policy.judge import judge
from conn.policy.rules.load import first_run_policy, parse_policy

FILES = """
.ssh/id_rsa .ssh/config .profile photos/beach.jpg shop/README.md shop/setup.cfg shop/lib/clean.py
shop/lib/edited.py shop/todo.txt shop/.env shop/store.db shop/exports/orders.csv shop/dist/app.js
shop/node_modules/left-pad/index.js shop/lib/__pycache__/clean.pyc
"""
PLAIN_POLICY = r"""
deny:
  - {pattern: 'rm -rf /(\s|$)', label: delete root}
  - {pattern: ':\(\)\{.*\};:', label: fork bomb}
confirm:
  - {command: rm, args: '(^|\s)-\w*[rR]', label: recursive delete}
  - {command: git, args: '^reset --hard', label: hard reset}
  - {command: sudo, label: root}
  - {pattern: 'DROP TABLE', label: drop table}
protected: ['~/.ssh/**']
"""


class Shell:
    """What a live shell would answer."""

    def __init__(self, aliases=(), functions=(), variables=(), silent=False):
        self.aliases, self.functions = dict(aliases), dict(functions)
        self.variables, self.silent = dict(variables), silent

    def alias(self, name):
        if self.silent:
            raise ShellSilent
        return self.aliases.get(name)

    def function(self, name):
        return self.functions.get(name)

    def variable(self, name):
        value = self.variables.get(name)
        return [value] if isinstance(value, str) else value


class Place:
    """In `shop`, git holds README.md, setup.cfg and lib; lib/edited.py has been changed since."""

    first_run = first_run_policy()

    def __init__(self, home):
        self.home, self.shop = home, home / "shop"
        for name in FILES.split():
            self.write(home / name, f"# {name}\n")
        (self.shop / "empty.txt").touch()
        (self.shop / "keys").symlink_to(home / ".ssh")
        (self.shop / "key").symlink_to(home / ".ssh/id_rsa")
        self.git("init", "-qb", "main")
        self.git("add", "README.md", "setup.cfg", "lib/clean.py", "lib/edited.py")
        self.git("commit", "-qm", "Start")
        self.write("lib/edited.py", "# not committed\n")

    def write(self, path, text):
        path = self.shop / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def git(self, *args):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", "-C", self.shop, *who, *args], check=True, capture_output=True)

    def context(self, **changes):
        home = str(self.home)
        return Context(str(self.shop), {"HOME": home}, f"{home}/.conn")._replace(**changes)

    def judge(self, line, policy=None, **changes):
        """Under the first-run policy, or under the one whose text is given."""
        rules = self.first_run if policy is None else parse_policy(policy, "test.yaml")
        return judge(line, rules, self.context(**changes))

    def says(self, line, policy=None, **changes):
        judgement = self.judge(line, policy, **changes)
        return f"{judgement.verdict}: {judgement.label}" if judgement.label else judgement.verdict

    def live(self, **meanings):
        variables = {"HOME": str(self.home), **meanings.pop("variables", {})}
        return Shell(variables=variables, **meanings)


@pytest.fixture
def place(home):
    return Place(home.resolve())


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One place for the tests that change nothing in it."""
    return Place(tmp_path_factory.mktemp("home").resolve())


@pytest.fixture
def plain():
    """A policy that uses none of the additions to the format."""
    return PLAIN_POLICY
