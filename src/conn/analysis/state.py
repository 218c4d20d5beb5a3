"""What is known of the shell at one point of a line."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from conn.analysis.action import Action, Body
from conn.shell.nodes import Function, Syntax
from conn.tools.arguments import UNKNOWN, Stream

Value = tuple[str, ...]
UNKNOWN_VALUE: Value = (UNKNOWN,)
# Each change copies the state, so these keep the cost of a line in proportion to its length.
_MAX_NAMES = 200
_MAX_FOLDERS = 4


class State(NamedTuple):
    # Each folder that the shell may be in.
    cwds: tuple[str, ...]
    # What the line has set; an unset variable has no items. "@" holds the positional parameters,
    # "alias NAME" an alias, "from NAME" the substitution that gave NAME its unknown value, and
    # "made PATH" the files from which the line made that one.
    variables: Mapping[str, Value] = MappingProxyType({})
    exported: frozenset[str] = frozenset()
    functions: Mapping[str, tuple[Function, Body | None]] = MappingProxyType({})
    # The folder's name came from a variable.
    private_cwd: bool = False
    # Code that was not read may have changed any variable.
    blind: bool = False
    # `set -e`
    stops_on_error: bool = False
    # `cwds` rests on the context's guess.
    guessed_cwd: bool = False

    def setting(self, values: Mapping[str, Value]) -> "State":
        kept = self if len(self.variables) < _MAX_NAMES else self.blinded()
        return kept._replace(variables={**kept.variables, **values})

    def taking(self, names: list[str], origin: str) -> "State":
        """The variables get an unknown value, which rules see as `origin`: `$(pgrep java)`."""
        origins = {f"from {name}": (origin,) for name in names if origin.startswith(("$(", "`"))}
        return self.setting(dict.fromkeys(names, UNKNOWN_VALUE) | origins)

    def exporting(self, names: list[str]) -> "State":
        known = [name for name in names if name in self.variables]
        return self._replace(exported=self.exported.union(known))

    def defining(self, function: Function, source: Body | None) -> "State":
        kept = self.functions if len(self.functions) < _MAX_NAMES else {}
        return self._replace(functions={**kept, function.name: (function, source)})

    def blinded(self) -> "State":
        kept = {name: self.variables[name] for name in ("0", "@") if name in self.variables}
        return self._replace(variables=kept, exported=frozenset(), blind=True)

    def lost(self) -> "State":
        """After a move to a folder that cannot be told."""
        return self._replace(cwds=UNKNOWN_VALUE)

    def for_child(self) -> "State":
        """As a shell that this one starts sees it."""
        variables = {
            name: value if name in self.exported else UNKNOWN_VALUE
            for name, value in self.variables.items()
        }
        return self._replace(variables=variables, functions={}, stops_on_error=False)


ELSEWHERE = State((UNKNOWN,), blind=True)


def merged(first: State | None, second: State | None) -> State | None:
    """What holds whichever of two ways was taken. None is a way that is never taken."""
    if first is None or second is None or first is second:
        return first or second
    cwds = tuple(dict.fromkeys(first.cwds + second.cwds))
    ours, theirs = first.variables, second.variables
    if ours is not theirs:
        ours = {
            name: value if ours.get(name) == theirs.get(name) else UNKNOWN_VALUE
            for name, value in {**ours, **theirs}.items()
        }
    same_functions = first.functions is second.functions
    both = State(
        cwds if len(cwds) <= _MAX_FOLDERS else (UNKNOWN,),
        ours,
        first.exported & second.exported,
        first.functions if same_functions else {**first.functions, **second.functions},
        first.private_cwd or second.private_cwd,
        first.blind or second.blind,
        first.stops_on_error and second.stops_on_error,
        first.guessed_cwd or second.guessed_cwd,
    )
    both = both if len(both.functions) <= _MAX_NAMES else both._replace(functions={})
    return both if len(ours) <= _MAX_NAMES else both.blinded()


class Outcome(NamedTuple):
    """The state after a command that succeeded and after one that failed; None if it cannot."""

    ok: State | None
    failed: State | None
    output: Stream | None = None

    @property
    def either(self) -> State | None:
        return merged(self.ok, self.failed)


NEVER = Outcome(None, None)


class Frame(NamedTuple):
    """Where a command stands."""

    syntax: Syntax
    # Nothing may be looked up on this machine.
    remote: bool
    # Those of the segment that this is an inner command of. None in the line itself.
    actions: list[Action] | None = None
    stdin: Stream | None = None
    # The script or function that this is part of.
    body: Body | None = None
    # When the code itself may hold a variable's value: the word that it came from.
    secret: str | None = None
    # The live shell's aliases and functions apply.
    interactive: bool = True
    # It runs in the process of the person's shell, not in a subshell or a program.
    own_shell: bool = False
    # The aliases, functions and scripts that led here.
    entered: tuple[str, ...] = ()
    # The state at each `return` of the function or sourced script.
    returns: list[State] | None = None
    depth: int = 0
