"""`conn shell-init`: the optional line that hooks shells started inside a session."""

import argparse

from conn.terminal import hooks

_ABOUT = """\
Conn hooks the shell that it starts. If your rc file runs `exec zsh`, or you
work in `poetry shell` or another nested shell, add the line to the end of that
shell's rc file:

  conn shell-init bash >> ~/.bashrc
  conn shell-init zsh >> ~/.zshrc
  conn shell-init fish >> ~/.config/fish/config.fish

Outside a session the line does nothing and starts no process.
"""
_LINES = {
    "bash": '[ ! -r "${CONN_HOOKS-}/init.bash" ] || . "$CONN_HOOKS/init.bash"',
    "zsh": '[ ! -r "${CONN_HOOKS-}/init.zsh" ] || . "$CONN_HOOKS/init.zsh"',
    "fish": 'if test -r "$CONN_HOOKS/init.fish"; source "$CONN_HOOKS/init.fish"; end',
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=hooks.SHELLS)
    parser.epilog = _ABOUT


def run(options: argparse.Namespace) -> int:
    print(_LINES[options.shell])
    return 0
