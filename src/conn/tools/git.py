"""What git does to the files of a work tree, and the commands that it runs."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from conn.tools import copies
from conn.tools.arguments import Arg, Options, joined, literal, under, unknown
from conn.tools.change import WORK_TREE, Change
from conn.tools.launch import Launch
from conn.tools.tools_globals import global_options


def _split(args: Sequence[Arg]) -> tuple[Arg | None, str, Sequence[Arg]]:
    """The folder that git works in, the subcommand and its arguments."""
    options = Options(args, global_options("git"), in_order=True)
    folder = None
    for step in options.values("-C --work-tree"):
        folder = under(folder, step)
    words = options.operands
    return folder, words[0].value if words else "", words[1:]


def git_changes(args: Sequence[Arg]) -> list[Change]:
    folder, subcommand, rest = _split(args)
    options = takewhile(lambda arg: arg.value != "--", rest)
    if subcommand not in _SUBCOMMANDS or any(arg.value in ("-h", "--help") for arg in options):
        return []
    return [
        change._replace(
            path=under(folder, change.path), sources=[under(folder, s) for s in change.sources]
        )
        for change in _SUBCOMMANDS[subcommand](rest)
    ]


def _discarded(paths: Sequence[Arg], options: Options) -> list[Change]:
    listed = [unknown("the listed paths")] if options.has("--pathspec-from-file") else []
    return [Change("discard", path, follows=False) for path in [*paths, *listed]]


def _checkout(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-b= -B= --orphan= --conflict= --pathspec-from-file= --force")
    words = options.operands
    if options.has("-p --patch"):
        return []
    if options.dashes is not None and words[options.dashes :]:
        return _discarded(words[options.dashes :], options)
    if options.has("-f --force"):
        return _discarded([WORK_TREE], options)
    if options.has("-b -B --orphan --detach -t --track"):
        return []
    # The first word names a commit, unless a file has that name.
    first = [
        Change("discard", word, follows=False, if_exists=not (word.pattern or word.search))
        for word in words[:1]
    ]
    return first + _discarded(words[1:], options)


def _switch(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-c= -C= --force --force-create= --discard-changes")
    return _discarded([WORK_TREE], options) if options.has("-f --force --discard-changes") else []


def _restore(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-s= --source= --pathspec-from-file= --staged --worktree")
    index_only = options.has("-S --staged") and not options.has("-W --worktree")
    return [] if index_only or options.has("-p --patch") else _discarded(options.operands, options)


def _reset(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "--hard")
    return _discarded([WORK_TREE], options) if options.has("--hard") else []


def _checkout_index(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "--prefix=")
    if not options.has("-f --force") or options.has("--prefix"):
        return []
    return _discarded(options.operands or [literal(".")], options)


def _clean(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-e= --exclude= --dry-run")
    paths = [] if options.has("-n --dry-run") else options.operands or [literal(".")]
    return [Change("clean", path, follows=False) for path in paths]


def _remove(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "--pathspec-from-file= --cached --force --dry-run")
    if options.has("--cached -n --dry-run"):
        return []
    if options.has("-f --force"):
        return _discarded(options.operands, options)
    # Without force, git refuses to remove what it could not restore.
    return [Change("delete", path, follows=False, harmless=True) for path in options.operands]


def _move(args: Sequence[Arg]) -> list[Change]:
    options = Options(args)
    keeps = [] if options.has("-f --force") else [literal("-n")]
    return [] if options.has("-n --dry-run") else copies.move([*keeps, *options.operands])


def _worktree(args: Sequence[Arg]) -> list[Change]:
    options = Options(args)
    if [word.value for word in options.operands[:1]] != ["remove"]:
        return []
    # The pack asks by the arguments; this is for the card and for protected paths.
    return [Change("delete", path, True, harmless=True) for path in options.operands[1:]]


def _output(listed: str) -> Callable[[Sequence[Arg]], list[Change]]:
    def changes(args: Sequence[Arg]) -> list[Change]:
        paths = Options(args, listed).values(listed.replace("=", ""))
        return [Change("overwrite", path) for path in paths]

    return changes


_SUBCOMMANDS: dict[str, Callable[[Sequence[Arg]], list[Change]]] = {
    "checkout": _checkout,
    "checkout-index": _checkout_index,
    "switch": _switch,
    "restore": _restore,
    "reset": _reset,
    "clean": _clean,
    "rm": _remove,
    "mv": _move,
    "worktree": _worktree,
    "archive": _output("-o= --output="),
    **dict.fromkeys(["diff", "log", "show"], _output("--output=")),
}


def git_launches(args: Sequence[Arg]) -> list[Launch]:
    folder, subcommand, rest = _split(args)
    for setting in Options(args, global_options("git"), in_order=True).values("-c"):
        key, _, meaning = setting.value.partition("=")
        if key == f"alias.{subcommand}":
            start = meaning[1:] if meaning.startswith("!") else f"git {meaning}"
            return [Launch(script=joined([Arg(start, start, setting.written), *rest]), cwd=folder)]
    if subcommand == "rebase":
        scripts = Options(rest, "-x= --exec= -s= -X=").values("-x --exec")
        return [Launch(script=script, cwd=folder) for script in scripts]
    if subcommand not in ("submodule", "bisect"):
        return []
    words = Options(rest, in_order=True).operands
    command = Options(words[1:], in_order=True).operands
    if command and words[0].value == "foreach":
        return [Launch(script=joined(command), cwd=unknown("each submodule"))]
    return [Launch(command, cwd=folder)] if command and words[0].value == "run" else []
