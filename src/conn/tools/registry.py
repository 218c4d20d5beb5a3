"""The only way to look a tool up, and what is known of one call of it."""

from collections.abc import Sequence
from typing import NamedTuple

from conn.shell.nodes import Syntax
from conn.tools import databases, files, interpreters, launchers, output, wrappers
from conn.tools.arguments import Arg, Stream
from conn.tools.change import Change
from conn.tools.launch import Launch
from conn.tools.tools import is_dry_run, without_global_options

_PROMPTS = """irb pry deno R julia ghci iex erl bpython ptpython jshell gdb lldb bc vi vim nvim nano
    emacs less more man"""
_REWRITERS = """cat sed awk gawk perl jq yq grep sort uniq tr expand iconv envsubst gofmt
    clang-format prettier"""
_FILTERS = "head tail grep rg tee wc sort less cat sed awk jq cut"
_KUBE_CLIENTS = "kubectl oc helm helmfile flux istioctl velero kubecolor"
_OWN_FOLDER = {
    "git": "git -C FOLDER",
    "make": "make -C FOLDER",
    "terraform": "terraform -chdir=FOLDER",
    "npm": "npm --prefix FOLDER",
}


class Tool(NamedTuple):
    name: str
    # The syntax that it reads, if it is a shell.
    shell: Syntax | None = None
    # What is typed while it runs is not shell text.
    has_prompt: bool = False
    # It prints a changed form of the files that it is given.
    rewrites: bool = False
    # It usually stands after a pipe, to shorten what is shown.
    filters: bool = False
    # The file that it writes holds what it prints, or would print.
    saves_output: bool = False
    # The file that it writes holds what its source held.
    copies: bool = False
    # How it is told to work in another folder: "git -C FOLDER".
    own_folder: str | None = None
    # The kind of place that it works on, which its own settings choose: "kubernetes".
    addresses: str | None = None

    def typed_statements(self, text: str) -> list[tuple[str, str]] | None:
        """The statements in a line typed at its prompt. None if it is no database client."""
        return databases.typed_statements(self.name, text)


def find(name: str) -> Tool:
    """The record of the program with this name, which is blank if the program is not known."""
    name = files.OTHER_NAMES.get(name, name)
    return Tool(
        name,
        interpreters.SHELLS.get(name),
        name in _PROMPTS.split() or bool(interpreters.language_of(name)),
        name in _REWRITERS.split(),
        name in _FILTERS.split(),
        name in ("tee", "curl", "wget"),
        name in ("cp", "mv"),
        _OWN_FOLDER.get(name),
        "kubernetes" if name in _KUBE_CLIENTS.split() else None,
    )


def plain_name(name: str) -> str:
    """The name without the prefix that an installer gave it: "rm" for Homebrew's "grm"."""
    return files.OTHER_NAMES.get(name, name)


def names_of(name: str) -> tuple[str, ...]:
    """Every name, in lower case, by which a rule that asks or denies meets this program."""
    return (name.lower(),)


class Call:
    """One call of a tool. `name` is the program's name without its folder."""

    def __init__(
        self, name: str, args: Sequence[Arg], stdin: Stream | None = None, syntax: Syntax = "bash"
    ) -> None:
        self.tool = find(name)
        self.args, self.stdin, self._syntax = args, stdin, syntax
        self._name = self.tool.name

    @property
    def changes(self) -> list[Change]:
        found = files.changes(self._name, self.args)
        return [change._replace(is_folder=self._name == "mkdir") for change in found]

    @property
    def launches(self) -> list[Launch]:
        if self._syntax == "zsh" and self._name in launchers.ZSH_LAUNCHERS:
            return [Launch(construct=launchers.ZSH_LAUNCHERS[self._name])]
        return launchers.launches(self._name, self.args, self.stdin)

    @property
    def wraps(self) -> bool:
        """Whether the rest of its words are a command that it runs, as with sudo and env."""
        return self._name in wrappers.WRAPPERS and any(launch.argv for launch in self.launches)

    @property
    def passes_on(self) -> bool:
        """Whether it wraps a command and adds nothing to what that may do. sudo does add."""
        return self.wraps and self._name in wrappers.PLAIN

    @property
    def statements(self) -> list[tuple[str, str]]:
        """Each (language, statement) that it sends to a database."""
        stdin = self.stdin and self.stdin.content.text
        return databases.statements(self._name, self._texts, stdin)

    def printed(self, temp: str) -> Stream | None:
        """What it prints, or None if that is not known. `temp` is the temporary folder."""
        return output.printed(self._name, self.args, self.stdin, temp)

    @property
    def prints_work_tree(self) -> bool:
        """Whether it prints the top folder of the git work tree."""
        return (self._name, *self._texts) == ("git", "rev-parse", "--show-toplevel")

    @property
    def written_forms(self) -> set[str]:
        """Its arguments as written, and past the global options. `allow` rules see only these."""
        return {" ".join(self._texts), " ".join(without_global_options(self._name, self._texts))}

    @property
    def forms(self) -> set[str]:
        """The written forms and the normal form, on which rules that ask or deny are tried."""
        return self.written_forms

    @property
    def is_dry_run(self) -> bool:
        """Whether it only prints its help or its plan."""
        return is_dry_run(self._name, self._texts)

    @property
    def only_reads(self) -> bool:
        """True only if the record says that the call itself changes nothing.

        Its redirections, its environment and what it launches are judged apart.
        """
        return False

    @property
    def host(self) -> Arg | None:
        """The machine or container that it addresses, as written."""
        return next((launch.host for launch in self.launches if launch.host), None)

    @property
    def _texts(self) -> list[str]:
        return [arg.text for arg in self.args]
