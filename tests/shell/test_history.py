import subprocess

import pytest

from conn.shell.history import has_history_expansion
from tests.support.programs import need

REWRITTEN = [
    "echo !!", "echo !$", "echo a!b", 'echo "hi!there"', "echo \"'!b'\"", "^b^c", 'echo "a\n!b"',
    'echo "#!/bin/sh"', "echo a#!b", "echo $((!b))", "echo a\n^b^c", ": <<'E'\nit's\nE\necho !b",
    "echo $((1<<2))\necho !b\n2", 'echo "$(echo a)!b"',
]  # fmt: skip
UNTOUCHED = [
    "echo a!", "echo a! b", "echo 'a!b'", r"echo a\!b", "echo 'a\n!b'", "! echo a", "[ a != b ]",
    "echo $! a", "echo a^b", "echo $'a!b'", "echo \"$(echo '!b')\"", ": <<E\n!b\n^a^b\nE",
    ": <<-'E'\n\t#!/bin/sh\n\tE", "echo \"$(: <<'E'\nit's !b\nE\n)\"",
]  # fmt: skip
BASH_ONLY = ["echo a!; echo b"]
ZSH_ONLY = ["echo a # !b", "echo [!b]", "echo $!b"]
ROWS = [
    *((shell, line, True) for shell in ("bash", "zsh") for line in REWRITTEN),
    *((shell, line, False) for shell in ("bash", "zsh") for line in UNTOUCHED),
    *((shell, line, shell == "bash") for shell in ("bash", "zsh") for line in BASH_ONLY),
    *((shell, line, shell == "zsh") for shell in ("bash", "zsh") for line in ZSH_ONLY),
    ("bash", 'echo "done!"', False),
    ("bash", 'echo "${!b}"', False),
]


def typed(shell, text, folder):
    command = [need(shell), "--norc" if shell == "bash" else "-f", "-i"]
    environment = {"PATH": str(folder), "HOME": str(folder), "HISTFILE": ""}
    return subprocess.run(
        command, input=f": MARK\n{text}\n", text=True, capture_output=True, env=environment,
        cwd=folder, start_new_session=True, check=False,
    )  # fmt: skip


@pytest.mark.parametrize(("shell", "line", "expands"), ROWS)
def test_agrees_with_the_interactive_shell(shell, line, expands, tmp_path):
    assert has_history_expansion(line, shell) == expands
    result = typed(shell, line, tmp_path)
    failed = "event not found" in result.stderr or "substitution failed" in result.stderr
    assert (failed or "MARK" in result.stdout) == expands


def test_zsh_swallows_a_closing_quote_after_a_bang(tmp_path):
    assert has_history_expansion('echo "a!"', "zsh")
    assert typed("zsh", 'echo "a!"\nb"', tmp_path).stdout == "a\nb\n"


def test_fish_has_none():
    assert not has_history_expansion("echo !! ^a^b", "fish")
