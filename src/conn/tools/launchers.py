"""What a command runs besides itself."""

import re
from collections.abc import Callable, Sequence

from conn.tools import interpreters
from conn.tools.arguments import Arg, Options, Stream, joined, literal, readable, unknown
from conn.tools.find import Find, filled, read_fd, read_find
from conn.tools.git import git_launches
from conn.tools.launch import Launch
from conn.tools.tools import inner_commands
from conn.tools.wrappers import WRAPPERS, unwrapped

_SSH = """-b= -B= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -P= -Q= -R= -S= -W=
    -w="""
_XARGS = """-a= --arg-file= -d= --delimiter= -E= -I= -J= -L= -n= --max-args= -P= --max-procs= -s=
    --max-chars= -R= -S= --process-slot-var="""
_PARALLEL = """-j= --jobs= -P= -n= -N= -L= -I= -a= --arg-file= -d= -S= --sshlogin= --colsep= -C=
    --joblog= --results= --timeout= --delay= --halt= --retries= --block= --workdir= --env="""
_SU = "-c= --command= --session-command= -s= --shell= -g= --group= -G= -u= --user= -w="
# What prints settings for a shell to evaluate, and nothing else.
_SETS_UP = (
    r"(\$?\(|`)\s*(\S*/)?(ssh-agent|dircolors|keychain|(py|rb|nod|go|j)env (virtualenv-)?init"
    r"""|(conda|mamba|micromamba)['"]? ['"]?shell|direnv (hook|export)|brew shellenv|fnm env"""
    r"|opam (config )?env|mise (activate|env)|(starship|zoxide) init|minikube .*docker-env"
    r"|docker-machine env|poetry env activate|pdm venv activate|pixi shell-hook|luarocks path"
    r"|go env|aws configure export-credentials|(kubectl|helm|gh) completion)\b"
    r"([^;&|`$]|&>|>&)*(\)|`)$"
)
_MAX_ITEMS = 16
# What zsh runs through these is not followed, so they are opaque, under these names.
ZSH_LAUNCHERS = {"r": "history expansion", "sched": "sched", "zargs": "zargs", "zmv": "zmv"}


def launches(name: str, args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    if name in WRAPPERS:
        return unwrapped(name, args)
    if name in interpreters.SHELLS:
        return interpreters.shell(name, args, stdin)
    if name in _LAUNCHERS:
        return _LAUNCHERS[name](args, stdin)
    language = interpreters.language_of(name)
    programs = interpreters.interpreted(language, args, stdin) if language else []
    return programs or _run_by_tool(name, args)


def _run_by_tool(name: str, args: Sequence[Arg]) -> list[Launch]:
    inners = inner_commands(name, [arg.value for arg in args])
    originals = {arg.value: arg for arg in args} if inners else {}
    private = joined(args).written if inners else None

    def restored(value: str) -> Arg:
        return originals.get(value) or Arg(value, readable(value), private)

    return [
        Launch(
            [restored(word) for word in inner.argv],
            script=None if inner.script is None else restored(inner.script),
            cwd=None if inner.cwd is None else restored(inner.cwd),
            remote=inner.remote,
        )
        for inner in inners
    ]


def _eval(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    script = joined(args[1:] if args and args[0].value == "--" else args)
    if not script.known and re.match(_SETS_UP, script.text):
        script = literal("")
    return [Launch(script=script, construct="eval", same_shell=True)]


def _source(args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    launch = Launch(construct="source", same_shell=True)
    if not args or args[0].value in interpreters.STANDARD_INPUT:
        return [launch._replace(script=stdin.content if stdin else literal(""))]
    if args[0].text.startswith("<("):
        return [
            launch._replace(script=literal("") if re.match(_SETS_UP, args[0].text[1:]) else None)
        ]
    return [launch._replace(file=args[0], parameters=args if len(args) > 1 else ())]


def _trap(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    words = Options(args, in_order=True).operands
    if len(words) < 2 or words[0].value in ("-", ""):
        return []
    # It sees the shell's variables, but runs too late to change them.
    return [Launch(script=joined([literal("("), words[0], literal(")")], "\n"), same_shell=True)]


def _ssh(args: Sequence[Arg], stdin: Stream | None, listed: str = _SSH) -> list[Launch]:
    # Options may follow the host too.
    before = Options(args, listed, in_order=True)
    after = Options(before.operands[1:], listed, in_order=True)
    launch = Launch(script=joined(after.operands), construct="ssh", remote=True)
    launch = launch._replace(host=before.operands[0] if before.operands else None)
    if after.operands or stdin is None or before.has("-n -N -G -V"):
        return [launch]
    return [launch._replace(script=stdin.content, reads_input=False)]


def _su(args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    options = Options(args, _SU)
    cwd = unknown("~") if any(arg.value in ("-", "-l", "--login") for arg in args) else None
    if script := options.value("-c --command --session-command"):
        return [Launch(script=script, construct="sh -c", cwd=cwd)]
    if options.has("-u --user") and (words := Options(args, _SU, in_order=True).operands):
        return [Launch(words)]
    return interpreters.fed(stdin)


def _watch(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    options = Options(args, "-n= --interval= -q= --equexit=", in_order=True)
    if options.has("-x --exec"):
        return [Launch(options.operands)] if options.operands else []
    return [Launch(script=joined(options.operands))]


def _script(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    scripts = Options(args, "-c= --command= -T= -O= -I= -B=").values("-c --command")
    return [Launch(script=script, construct="sh -c") for script in scripts]


def _items(stdin: Stream | None, *, by_line: bool) -> list[Arg]:
    """What xargs would read."""
    if stdin is None:
        return [unknown("$(cat)")]
    content = stdin.content
    if stdin.paths:
        return list(stdin.paths)
    words = content.value.splitlines() if by_line else content.value.split()
    if content.known and len(words) <= _MAX_ITEMS and not re.search(r"""['"\\]""", content.value):
        return [Arg(word, word, content.written) for word in words]
    return [unknown(content.text[:200])._replace(written=content.written)]


def _xargs(args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    options = Options(args, _XARGS, in_order=True)
    command = options.operands or [literal("echo")]
    given = options.value("-I -J --replace")
    placeholder = given.value if given else "{}" if options.has("-i --replace") else None
    other_input = options.has("-a --arg-file -d --delimiter")
    items = _items(None if other_input else stdin, by_line=bool(placeholder))
    if placeholder:
        commands = [filled(command, placeholder, [item]) for item in items]
    else:
        commands = [[*command, *items]]
    return [Launch(argv, construct="xargs", reads_input=False) for argv in commands or [command]]


def _parallel(args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    options = Options(args, _PARALLEL, in_order=True)
    words = options.operands
    end = next((at for at, word in enumerate(words) if word.value[:3] == ":::"), len(words))
    launch = Launch(construct="parallel", remote=options.has("-S --sshlogin"), reads_input=False)
    if options.has("--version --help --dry-run --citation"):
        return []
    if end == 0:
        lines = joined(words[1:], "\n") if words else stdin.content if stdin else None
        return [launch._replace(script=lines)]
    command = joined(words[:end])
    text, count = re.subn(r"\{[\d./#%]*\}", unknown("").value, command.value)
    return [launch._replace(script=command._replace(value=text if count else f"{text} $_"))]


def _searching(search: Find, name: str) -> list[Launch]:
    found = [Launch(script=literal(""), construct="find -delete")] if search.deletes else []
    for command, moves in search.commands:
        argv = filled(command, "{}", search.found)
        # What was found keeps its own path, so only the other words need the folder.
        relative = moves and any(arg.value[:1] not in "-{/" for arg in command[1:])
        cwd = unknown("the folder of each match") if relative else None
        found.append(Launch(argv, construct=name, cwd=cwd, reads_input=False))
    return found


def _from_history(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    return [] if Options(args).has("-l") else [Launch(construct="history expansion")]


def _emulate(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    return [Launch(script=text, construct="eval") for text in Options(args, "-c=").values("-c")]


_LAUNCHERS: dict[str, Callable[[Sequence[Arg], Stream | None], list[Launch]]] = {
    "eval": _eval,
    "source": _source,
    ".": _source,
    "trap": _trap,
    "ssh": _ssh,
    "autossh": lambda args, stdin: _ssh(args, stdin, f"{_SSH} -M="),
    "su": _su,
    "runuser": _su,
    "sg": _su,
    "watch": _watch,
    "script": _script,
    "xargs": _xargs,
    "parallel": _parallel,
    "fc": _from_history,
    "emulate": _emulate,
    "at": lambda args, stdin: interpreters.fed(stdin),
    "batch": lambda args, stdin: interpreters.fed(stdin),
    "git": lambda args, stdin: git_launches(args),
    "find": lambda args, stdin: _searching(read_find(args), "find -exec"),
    "fd": lambda args, stdin: _searching(read_fd(args), "fd --exec"),
    "fdfind": lambda args, stdin: _searching(read_fd(args), "fd --exec"),
    **dict.fromkeys(["awk", "gawk", "mawk", "nawk"], lambda args, stdin: interpreters.awk(args)),
}
