"""Running the tests' own harmless lines in real shells, to see what the shells make of them.

PATH is empty, so no program can start. The shell's handler for unknown commands writes down the
arguments of each, and that record is compared with what Conn's parser and expander foresee.
"""

import os
import re
import subprocess

from conn.shell import nodes
from conn.shell.expand import Scope, expand_word
from conn.shell.globs import glob
from conn.shell.parser import parse
from tests.support.programs import need

VARIABLES = {"v": ["one"], "s": ["a  b"], "e": [""], "g": ["*.c"], "f": ["d/x.tar.gz"],
             "l": ["i", "j k"]}  # fmt: skip
FILES = ["a.c", "b.c", "c d.h", ".hidden.c", "d/x.c", "d/sub/y.c", "q*r"]

_POSIX_VARIABLES = "v=one s='a  b' e= g='*.c' f=d/x.tar.gz l=(i 'j k')"
_NO_PAGER = "NULLCMD=: READNULLCMD=:"
_HANDLER = r"""() { local IFS=$'\1'; printf '%s\1%s\0' $N "$*" >>"$LOG"; }"""
_LOOP = r"""
N=0
while IFS= read -r -d '' LINE; do
  : "$( (eval " $LINE"; wait) 2>&1 </dev/null )"
  N=$((N + 1))
done
echo $N
"""
_FISH = r"""
function record; printf %s $N \x01$argv >>$LOG; printf '\0' >>$LOG; end
function p; record p $argv; end
function q; record q $argv; end
function fish_command_not_found; record $argv[1] \x03; end
set -g N 0
set -g START $PWD
while read -z LINE
  cd $START
  set v one; set s 'a  b'; set e ''; set g '*.c'; set f d/x.tar.gz; set l i 'j k'
  eval " $LINE" </dev/null &>/dev/null
  set N (math $N + 1)
end
echo $N
"""
_DRIVERS = {
    "bash": [
        "-O",
        "extglob",
        "-c",
        f"{_POSIX_VARIABLES}; command_not_found_handle{_HANDLER}{_LOOP}",
    ],
    "zsh": [
        "-f",
        "-c",
        f"{_POSIX_VARIABLES} {_NO_PAGER}; command_not_found_handler{_HANDLER}{_LOOP}",
    ],
    "fish": ["--no-config", "-c", _FISH],
}


class RealShell:
    def __init__(self, syntax, folder):
        self.syntax, self.folder, self.cwd = syntax, folder, folder / "work"
        for name in FILES:
            (self.cwd / name).parent.mkdir(parents=True, exist_ok=True)
            (self.cwd / name).touch()
        known = VARIABLES | {"HOME": [str(folder / "home")], "u": []}
        self.scope = Scope(known.get, syntax)

    def run(self, lines):
        """For each line, the arguments of every command that the shell tried to start."""
        log = self.folder / "log"
        log.write_bytes(b"")
        result = subprocess.run(
            [need(self.syntax), *_DRIVERS[self.syntax]],
            input="".join(f"{line}\0" for line in lines).encode(),
            cwd=self.cwd,
            env={"PATH": str(self.folder / "empty"), "HOME": str(self.folder / "home"),
                 "LOG": str(log), "LC_ALL": "C.UTF-8"},
            capture_output=True,
            check=False,
        )  # fmt: skip
        assert result.stdout.split()[-1:] == [b"%d" % len(lines)], result.stderr[-500:]
        started = [[] for _ in lines]
        for entry in log.read_bytes().decode(errors="replace").split("\0")[:-1]:
            number, *arguments = entry.split("\1")
            started[int(number)].append(arguments)
        return started

    def fields(self, words, plain_question_mark=False):
        """What Conn foresees for the words; None stands for any number of unknown fields."""
        values = []
        for field in (field for word in words for field in expand_word(word, self.scope)):
            pattern = field.pattern
            if pattern and plain_question_mark:
                pattern = re.sub(r"(?s)(\\.)|\?", lambda found: found[1] or r"\?", pattern)
            matches = glob(pattern, os.fspath(self.cwd), self.syntax) if pattern else []
            values += [None] if matches is None else matches or [field.value]
        return values

    def foreseen(self, line, in_any_version=False):
        tree = parse(line, syntax=self.syntax)
        commands = [node for node in everything(tree) if isinstance(node, nodes.Simple)]
        # From fish 4 on, `?` matches only itself, which is among what the wildcard matches.
        readings = (False, True) if in_any_version and self.syntax == "fish" else (False,)
        return [self.fields(node.words, plain) for node in commands for plain in readings]


def everything(tree):
    """Every command of the tree, those in substitutions too."""
    for node in nodes.walk(tree):
        yield node
        for substitution in nodes.substitutions(node):
            yield from everything(substitution.body)


def covers(foreseen, actual):
    if actual == ["\3"]:
        return True  # fish does not tell its handler all the arguments.
    if not foreseen:
        return not actual
    if foreseen[0] is None:
        return any(covers(foreseen[1:], actual[skip:]) for skip in range(len(actual) + 1))
    return actual[:1] == foreseen[:1] and covers(foreseen[1:], actual[1:])
