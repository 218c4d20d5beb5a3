"""Shells and other interpreters: where each takes its program from."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from conn.shell.nodes import Syntax
from conn.tools.arguments import Arg, Options, Stream, literal, unknown
from conn.tools.launch import Launch

SHELLS: dict[str, Syntax] = {
    **dict.fromkeys(["sh", "bash", "rbash", "dash", "ash", "ksh", "mksh", "yash"], "bash"),
    **dict.fromkeys(["csh", "tcsh"], "bash"),
    "zsh": "zsh",
    "fish": "fish",
}
STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")


class Interpreter(NamedTuple):
    # The options whose value is a program; the first names the construct.
    inline: str
    options: str = ""
    # Options with which the program comes from neither the arguments nor the input.
    elsewhere: str = ""
    # What shows that a program may delete, overwrite, spawn or evaluate.
    risk: str = ""


_JAVASCRIPT = Interpreter(
    "-e --eval -p --print",
    "-r= --require= --import= --input-type= --env-file= --loader=",
    "-c --check --test -v --version",
    r"\b(rm|rmdir|unlink|writeFile|writeTextFile|copyFile|chmod|chown|emptyDir|outputFile|spawn"
    r"|execFile)(Sync)?\s*[(,}]|\b(remove|rename|truncate|cp|move|copy|open|exec)Sync|child_process"
    r"|(\bfs\w*|promises|Deno|process|fs\S{0,12}\))\.(remove|rename|truncate|cp|move|copy|open|kill)"
    r"|createWriteStream|rimraf|execa|shelljs|\b(eval|Function)\s*\(|Bun\.(write|\$)|\$`"
    r"|Deno\.(run|Command)|\.(deleteMany|drop\w*|destroy|flush(all|db))\(|(?i:drop|truncate) TABLE",
)
_INTERPRETERS = {
    "python": Interpreter("-c", "-m= -W= -X=", "-m -V --version -h"),
    "node": _JAVASCRIPT,
    "nodejs": _JAVASCRIPT,
    "bun": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "ts-node": _JAVASCRIPT,
    "perl": Interpreter(
        "-e -E",
        "-I= -M= -m= -F=",
        "-v -V -c",
        r"\b(unlink|rmdir|rmtree|remove_tree|rename|move|copy|truncate|chmod|chown|system|exec|qx"
        r"|kill|eval|syscall|sysopen)\b|`|\bopen\b[^;]{0,99}[>|]",
    ),
    "ruby": Interpreter(
        "-e",
        "-I= -r= -C= -F=",
        "-v --version -c -S",
        r"FileUtils|\b(File|IO|Dir)\.(delete|unlink|rmdir|rename|truncate|(bin)?write|popen|ch)"
        r"|\b(system|exec|spawn|kill|rmtree|unlink|\w*eval|Open3|(delete|destroy)_all)\b|`|%x"
        r"""|open\b.{0,99}['"]w""",
    ),
    "php": Interpreter(
        "-r",
        "-d= -c= -f=",
        "-f -l -v -i -m -S --version",
        r"\b(unlink|rmdir|rename|copy|file_put_contents|fopen|ftruncate|chmod|chown|system|\w*exec"
        r"|passthru|popen|proc_open|eval)\s*\(|`",
    ),
    "lua": Interpreter("-e", "-l=", "-v", r"os\.(remove|rename|execute)|io\.(p?open|output)|load"),
    "Rscript": Interpreter(
        "-e", risk=r"\b(unlink|file\.(remove|rename|copy)|system2?|eval|write\S*|save\w*)\("
    ),
    "osascript": Interpreter("-e", "-l=", risk=r"(?i)shell ?script|delete|empty|restart|shut down"),
    "pwsh": Interpreter("-c -Command -command -EncodedCommand", "-File=", "-File", risk="."),
}
# A match, or a substitution without the `e` flag: the words in it are only text.
_PERL_PATTERN = (
    r"(?:\bs([/|#!])(?:\\.|(?!\1)[^\\]){0,300}\1|(?:\b(?:if|unless|m)|[=!]~|^)\s*(/))"
    r"(?:\\.|(?!\1|\2)[^\\]){0,300}(?:\1|\2)[a-df-z]*(?![a-z])"
    r"|\bs(?:\{(?:\\.|[^{}\\]){0,300}\}){2}[a-df-z]*(?![a-z])"
)
_AWK_RUNS = r"""\bsystem\s*\(|\|\s*"(sudo |/bin/)?(ba|z)?sh\b"""


def language_of(name: str) -> str | None:
    """The interpreter that a program is, whatever its version: python3.12, pypy3."""
    base = name.rstrip("0123456789.")
    base = "python" if base in ("pypy", "ipython") else base
    return base if base in _INTERPRETERS else None


def interpreted(language: str, args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    interpreter = _INTERPRETERS[language]
    inline = interpreter.inline.split()
    if language == "python":
        args = _up_to_program(args)
    elif interpreter is _JAVASCRIPT:
        args = [literal("-p") if arg.value == "-pe" else arg for arg in args]
    listed = f"{'= '.join(inline)}= {interpreter.options}"
    options = Options(args, listed, in_order=True)
    if programs := options.values(interpreter.inline):
        return [Launch(code=(language, p), construct=f"{language} {inline[0]}") for p in programs]
    script = options.operands[0] if options.operands else None
    if script and script.text.startswith("<("):
        return [Launch(construct=f"{language} reading a pipe")]
    if options.has(interpreter.elsewhere) or (script and script.value not in STANDARD_INPUT):
        return []
    if stdin is None or stdin.file:
        return []
    return [Launch(code=(language, stdin.content), construct=f"{language} reading its input")]


def _up_to_program(args: Sequence[Arg]) -> Sequence[Arg]:
    """What follows `-c CODE` or `-m MODULE` is not Python's own."""
    for at, arg in enumerate(args):
        if re.match(r"-[a-bd-ln-zA-VYZ]*[cm]", arg.value):
            return args[: at + 2]
    return args


def danger_in(
    language: str, code: str, harmless: Callable[[str], bool], editable: Callable[[str], bool]
) -> str | None:
    """What the code does that needs a look. Python is parsed; the rest is searched for words."""
    if language == "python":
        from conn.tools.python_code import danger

        return danger(code, harmless=harmless, editable=editable)
    if language == "perl":
        code = re.sub(_PERL_PATTERN, " ", code)
    elif _INTERPRETERS.get(language) is _JAVASCRIPT:
        from conn.tools.javascript import without_quiet_writes

        code = without_quiet_writes(code, harmless, editable)
    risky = language == "awk" or re.search(_INTERPRETERS[language].risk, code)
    return "may delete, write or run" if risky else None


def awk(args: Sequence[Arg]) -> list[Launch]:
    programs = [arg for arg in args if re.search(_AWK_RUNS, arg.value)]
    return [Launch(code=("awk", program), construct="awk system()") for program in programs]


def shell(name: str, args: Sequence[Arg], stdin: Stream | None) -> list[Launch]:
    syntax = SHELLS[name]
    # `+o name` and `+e` are options too.
    args = [literal(f"-{arg.value[1:]}") if arg.value[:1] == "+" else arg for arg in args]
    listed = "-c= --command= -C=" if name == "fish" else "-o= -O= --rcfile= --init-file="
    options = Options(args, listed, in_order=True)
    words = options.operands
    if options.has("-n --version --help"):
        return []
    if name == "fish" and (scripts := options.values("-c --command -C")):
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
    return [launch._replace(parameters=parameters, syntax=syntax) for launch in fed(stdin)]


def fed(stdin: Stream | None) -> list[Launch]:
    """What a shell runs when it has no script but its input."""
    if stdin is None:
        return []
    if stdin.file:
        return [Launch(file=stdin.file, construct="shell reading a file", reads_input=False)]
    return [Launch(script=stdin.content, construct="shell reading a pipe", reads_input=False)]
