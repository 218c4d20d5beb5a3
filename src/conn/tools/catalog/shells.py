"""Shells, their builtins that run commands, and tools that hand text to a shell."""

import re
from collections.abc import Sequence
from functools import partial

from conn.shell.nodes import Syntax
from conn.tools.arguments import (
    STANDARD_INPUT,
    Arg,
    Options,
    Stream,
    from_first_operand,
    joined,
    literal,
    unknown,
)
from conn.tools.catalog.find import filled
from conn.tools.launch import Launch
from conn.tools.reads import always, is_fixed
from conn.tools.tool import Tool, each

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


def _shell(name: str, syntax: Syntax, args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    # `+o name` and `+e` are options too.
    args = [literal(f"-{arg.value[1:]}") if arg.value[:1] == "+" else arg for arg in args]
    listed = "-c= --command= -C=" if syntax == "fish" else "-o= -O= --rcfile= --init-file="
    options = Options(args, listed, in_order=True)
    words = options.operands
    if options.has("-n --version --help"):
        return []
    if syntax == "fish" and (scripts := options.values("-c --command -C")):
        return [Launch(script=script, construct="sh -c", syntax=syntax) for script in scripts]
    if options.has("-c"):
        script = words[0] if words else unknown("")
        parameters = words[1:] or [literal(name)]
        return [Launch(script=script, construct="sh -c", parameters=parameters, syntax=syntax)]
    if words and not options.has("-s") and words[0].value not in STANDARD_INPUT:
        if words[0].text.startswith("<("):
            return [Launch(construct="shell reading a pipe")]
        return [Launch(file=words[0], parameters=words, syntax=syntax)]
    parameters = [literal(name), *(word for word in words if word.value not in STANDARD_INPUT)]
    return [launch._replace(parameters=parameters, syntax=syntax) for launch in _fed(stdin)]


def _fed(stdin: Stream | None) -> list[Launch]:
    """What a shell runs when it has no script but its input."""
    if stdin is None:
        return []
    if stdin.file:
        return [Launch(file=stdin.file, construct="shell reading a file", reads_input=False)]
    return [Launch(script=stdin.content, construct="shell reading a pipe", reads_input=False)]


def _eval(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    script = joined(args[1:] if args and args[0].value == "--" else args)
    if not script.known and re.match(_SETS_UP, script.text):
        script = literal("")
    return [Launch(script=script, construct="eval", same_shell=True)]


def _source(args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    launch = Launch(construct="source", same_shell=True)
    if not args or args[0].value in STANDARD_INPUT:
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


def _su(args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    options = Options(args, _SU)
    cwd = unknown("~") if any(arg.value in ("-", "-l", "--login") for arg in args) else None
    if script := options.value("-c --command --session-command"):
        return [Launch(script=script, construct="sh -c", cwd=cwd)]
    if options.has("-u --user") and (words := Options(args, _SU, in_order=True).operands):
        return [Launch(words)]
    return _fed(stdin)


def _watch(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    options = Options(args, "-n= --interval= -q= --equexit=", in_order=True)
    if options.has("-x --exec"):
        return [Launch(options.operands)] if options.operands else []
    return [Launch(script=joined(options.operands))]


def _script(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    if scripts := Options(args, "-c= --command= -T= -O= -I= -B=").values("-c --command"):
        return [Launch(script=script, construct="sh -c") for script in scripts]
    # BSD's takes the command after the name of its log.
    command = from_first_operand(args, "-t= -T=")[1:]
    return [Launch(command)] if command and not command[0].value.startswith("-") else []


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


def _from_history(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    return [] if Options(args).has("-l") else [Launch(construct="history expansion")]


def _emulate(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    return [Launch(script=text, construct="eval") for text in Options(args, "-c=").values("-c")]


def _is_plain_test(args: Sequence[Arg]) -> bool:
    """After -v, bash evaluates a subscript, which may run a command."""
    return all(is_fixed(arg) and arg.value != "-v" for arg in args)


def _a_shell(name: str, syntax: Syntax) -> Tool:
    return Tool(name, shell=syntax, launches=partial(_shell, name, syntax))


def _opaque_in_zsh(name: str, construct: str) -> Tool:
    return Tool(name, only_in="zsh", launches=lambda *_: [Launch(construct=construct)])


TOOLS = [
    *(_a_shell(name, "bash") for name in ("sh", "bash", "rbash", "dash", "ash", "ksh", "mksh")),
    *(_a_shell(name, "bash") for name in ("yash", "csh", "tcsh")),
    _a_shell("zsh", "zsh"),
    _a_shell("fish", "fish"),
    *each("pwd cd true false : sleep", Tool(reads=always)),
    Tool("test", "[", reads=_is_plain_test),
    Tool("eval", launches=_eval),
    Tool("source", ".", launches=_source),
    Tool("trap", launches=_trap),
    Tool("fc", launches=_from_history),
    Tool("emulate", launches=_emulate),
    _opaque_in_zsh("r", "history expansion"),
    *(_opaque_in_zsh(name, name) for name in ("sched", "zargs", "zmv")),
    *each("su runuser sg", Tool(options=_SU, in_order=True, launches=_su)),
    *each("at batch", Tool(launches=lambda _, stdin: _fed(stdin), detaches=True)),
    Tool("watch", launches=_watch),
    Tool("script", launches=_script),
    Tool("xargs", gnu=True, launches=_xargs),
    Tool("parallel", launches=_parallel),
]
