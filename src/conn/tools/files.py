"""The files that a command deletes, overwrites, moves or re-permissions."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from conn.tools import copies
from conn.tools.arguments import Arg, Options, joined, literal, readable, under
from conn.tools.change import Change, Effect
from conn.tools.find import read_find
from conn.tools.git import git_changes


class OnOperands(NamedTuple):
    """A tool that does one thing to each of its operands."""

    effect: Effect
    options: str = ""
    # The options that make it recursive; True if it always is.
    recursive: str | bool = False
    # Options with which it only reads.
    idle: str = ""
    harmless: bool = False


_RECURSIVE = "-r -R --recursive"
_RM = OnOperands("delete", "--recursive", _RECURSIVE)
_TRASH = OnOperands("move", recursive=True)
_ON_OPERANDS = {
    "rm": _RM,
    "srm": _RM,
    "wipe": _RM,
    "unlink": OnOperands("delete"),
    "rimraf": OnOperands("delete", recursive=True),
    "del-cli": OnOperands("delete", recursive=True, idle="-d --dry-run"),
    "rmdir": OnOperands("delete", harmless=True),
    "trash": _TRASH,
    "trash-put": _TRASH,
    "mkdir": OnOperands("create", "-m= --mode="),
    "mkfifo": OnOperands("create", "-m= --mode="),
    "touch": OnOperands("write", "-d= --date= -r= --reference= -t="),
    "fallocate": OnOperands("write", "-l= --length= -o= --offset="),
    "dos2unix": OnOperands("write", idle="-i --info"),
    "unix2dos": OnOperands("write", idle="-i --info"),
    "sudoedit": OnOperands("write", "-u= -g= -p="),
    "setfacl": OnOperands("permissions", "-m= -x= -M= -X= --set= --modify=", "-R --recursive"),
}

# The options whose value is a file that the tool replaces, and its other options with values.
_OUTPUTS = {
    "sort": ("-o --output", "-k= -t= -S= -T="),
    "shuf": ("-o --output", "-n= -i="),
    "iconv": ("-o --output", "-f= -t="),
    "base64": ("-o --output", "-w= -i="),
    "pandoc": ("-o --output", "-f= -t= -V= -M="),
    "gpg": ("-o --output", "-r= -u="),
    "age": ("-o --output", "-r= -i= -R="),
    "openssl": ("-out -keyout", ""),
    "pg_dump": ("-f --file", "-h= -p= -U= -d= -F= -t= -n="),
    "pg_dumpall": ("-f --file", "-h= -p= -U="),
    "mysqldump": ("-r --result-file", "-h= -P= -u= -p="),
}
# The same, for output that is made to be made again.
_BUILDS = dict.fromkeys(["cc", "gcc", "g++", "c++", "clang", "clang++", "rustc", "go"], "-o=")
_SOURCE_FILE = r"\.(c|cc|cpp|cxx|h|hpp|rs|go|py|java|md|txt|csv|db|json|ya?ml|toml)$"
_CURL = """-o= --output= --output-dir= -X= -H= -d= -u= -A= -e= -b= -c= -w= -m= -T= -F= -x= -D= -K=
    -E= -r= -C= --data= --data-raw= --data-binary= --header= --request= --user= --max-time="""
_WGET = "-O= --output-document= -P= --directory-prefix= -o= -a= -i= -t= -T= -U= -e= -w="
_AWK_OUTPUT = r'\bprintf?\b(?:[^;{}>"]|"[^"]{0,200}"){0,200}>(>?) *"([^"]+)" *[;}\n]'
_SQLITE_OUTPUT = r"""(?m)^\.(?:backup|save|output|once) (?:main )?['"]?([^\s'"|-][^\s'"]*)['"]?$"""
_COMPRESSORS = {
    "gzip": ".gz", "pigz": ".gz", "gunzip": ".gz", "bzip2": ".bz2", "bunzip2": ".bz2",
    "xz": ".xz", "unxz": ".xz",
}  # fmt: skip
_MILD_MODE = r"(u\+[rwxX]+|[ugoa]*\+[xX])"


def changes(name: str, args: Sequence[Arg]) -> list[Change]:
    if name in _ON_OPERANDS:
        found = _on_operands(_ON_OPERANDS[name], args)
    elif name in _OUTPUTS:
        wanted, others = _OUTPUTS[name]
        options = Options(args, f"{wanted.replace(' ', '= ')}= {others}")
        found = [Change("overwrite", path) for path in options.values(wanted) if path.value != "-"]
    elif name in _BUILDS:
        outputs = [args[at + 1] for at in range(len(args) - 1) if args[at].value == "-o"]
        return [
            Change("overwrite" if re.search(_SOURCE_FILE, path.value) else "write", path)
            for path in outputs
        ]
    elif name in _TOOLS:
        found = _TOOLS[name](args)
    else:
        return []
    return [] if args and args[0].value in ("--help", "--version") else found


def _on_operands(tool: OnOperands, args: Sequence[Arg]) -> list[Change]:
    options = Options(args, tool.options)
    if options.has(tool.idle):
        return []
    recursive = options.has(tool.recursive) if isinstance(tool.recursive, str) else tool.recursive
    follows = tool.effect not in ("delete", "move")
    return [
        Change(tool.effect, path, recursive, follows=follows, harmless=tool.harmless)
        for path in options.operands
    ]


def _permissions(args: Sequence[Arg]) -> list[Change]:
    """chmod, chown and their kin: a mode or an owner, then the paths."""
    # `chmod -w file` has a mode that looks like an option.
    modes = [arg for arg in args if re.fullmatch(r"-[rwxXsti]+(,\S+)?", arg.value)]
    options = Options(args, "--recursive --reference= --from=")
    named = 0 if modes or options.has("--reference") else 1
    mild = any(re.fullmatch(_MILD_MODE, mode.value) for mode in options.operands[:named])
    recursive, follows = options.has("-R --recursive"), not options.has("-h --no-dereference")
    return [
        Change("permissions", path, recursive, follows=follows, harmless=mild)
        for path in options.operands[named:]
    ]


def _compress(suffix: str, unpacks: bool, args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-S= --suffix= -T=")
    if options.has("-c --stdout --to-stdout -l --list -t --test"):
        return []
    unpacks = unpacks or options.has("-d --decompress")
    results = [
        Arg(value, readable(value), path.written)
        for path in options.operands
        if options.has("-f --force") and not path.pattern
        for value in [path.value.removesuffix(suffix) if unpacks else path.value + suffix]
    ]
    sources = [] if options.has("-k --keep") else options.operands
    return [Change("write", path) for path in sources] + [Change("overwrite", p) for p in results]


def _sqlite(args: Sequence[Arg]) -> list[Change]:
    return [
        Change("overwrite", Arg(path, readable(path), arg.written))
        for arg in args
        for path in re.findall(_SQLITE_OUTPUT, arg.value)
    ]


def _tee(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "--append")
    effect: Effect = "write" if options.has("-a --append") else "overwrite"
    return [Change(effect, path) for path in options.operands]


def _truncate(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-s= --size= -r= --reference=")
    grows = any(size.value[:1] in ("+", ">", "%") for size in options.values("-s --size"))
    return [Change("write" if grows else "overwrite", path) for path in options.operands]


def _shred(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-n= --iterations= -s= --size= --random-source=")
    effect: Effect = "delete" if options.has("-u --remove") else "overwrite"
    return [Change(effect, path) for path in options.operands]


def _dd(args: Sequence[Arg]) -> list[Change]:
    words = " ".join(arg.value for arg in args)
    appends = re.search(r"oflag=\S*append", words) and re.search(r"conv=\S*notrunc", words)
    outputs = [arg.tail(arg.value[3:]) for arg in args if arg.value.startswith("of=")]
    return [Change("write" if appends else "overwrite", path) for path in outputs]


def _sed(args: Sequence[Arg]) -> list[Change]:
    # The letters after -i are a backup's suffix; BSD's sed takes an empty one as a word.
    words = [
        literal("-i") if re.match(r"-[nrEsuz]*[iI]", arg.value) else arg
        for arg in args
        if arg.value
    ]
    options = Options(words, "-e= --expression= -f= --file= -l= --in-place")
    if not options.has("-i --in-place"):
        return []
    scripts = 0 if options.has("-e --expression -f --file") else 1
    script = joined(options.values("-e --expression") + options.operands[:scripts], ";").value
    # With -n, all that the script does not print is lost.
    quiet = any(re.match(r"-[rEi]*n|--quiet|--silent", arg.value) for arg in args)
    empties = re.fullmatch(r"(1,\$|/\.\*/|/\^/)?d", script) or quiet
    effect: Effect = "overwrite" if empties else "write"
    return [Change(effect, path) for path in options.operands[scripts:]]


def _edits_in_place(args: Sequence[Arg]) -> list[Change]:
    """perl -i and ruby -i."""
    if not any(re.match(r"-[0-9alnpsw]*i", arg.value) for arg in args):
        return []
    return [Change("write", path) for path in Options(args, "-e= -E= -I= -M=").operands]


def _awk(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-i= --include= -f= -v= -F=")
    programs = options.operands[: 0 if options.has("-f") else 1]
    edits = "inplace" in [library.value for library in options.values("-i --include")]
    return [Change("write", path) for path in options.operands[len(programs) :] if edits] + [
        Change("write" if appends else "overwrite", Arg(path, path, program.written))
        for program in programs
        for appends, path in re.findall(_AWK_OUTPUT, program.value)
    ]


def _yq(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-o= -p= -I=")
    edits = options.has("-i --inplace --in-place")
    return [Change("write", path) for path in options.operands[-1:] if edits]


def _patch(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-p= -i= -d= -o= -r= -F= -B= -z=")
    paths = [] if options.has("--dry-run") else options.values("-o") or options.operands[:1]
    return [Change("write", under(options.value("-d"), path)) for path in paths]


def _second_operand(listed: str) -> Callable[[Sequence[Arg]], list[Change]]:
    """uniq and xxd write to the file after the one that they read."""
    return lambda args: [Change("overwrite", path) for path in Options(args, listed).operands[1:2]]


def _curl(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, _CURL)
    paths = [path for path in options.values("-o --output") if path.value != "-"]
    if options.has("-O --remote-name --remote-name-all"):
        paths += _last_names(options.operands)
    effect: Effect = "write" if options.has("-C --continue-at --no-clobber") else "overwrite"
    return [Change(effect, under(options.value("--output-dir"), path)) for path in paths]


def _wget(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, _WGET)
    effect: Effect = "write" if options.has("-c --continue") else "overwrite"
    paths = [path for path in options.values("-O --output-document") if path.value != "-"]
    if options.has("-O --output-document --spider"):
        return [Change(effect, path) for path in paths]
    # It does not replace a file: the second download gets a number.
    folder = options.value("-P --directory-prefix")
    named = [Change("create", under(folder, name)) for name in _last_names(options.operands)]
    return named + ([Change("write", folder)] if folder else [])


def _last_names(urls: Sequence[Arg]) -> list[Arg]:
    """The names under which downloads are saved."""
    names = [(url, url.value.rpartition("://")[2].partition("/")[2]) for url in urls]
    return [url.tail(path.rpartition("/")[2]) for url, path in names if path and path[-1] != "/"]


def _ffmpeg(args: Sequence[Arg]) -> list[Change]:
    words = [arg.value for arg in args]
    paths = [arg for arg in args if arg.value != "-y"][-1:]
    return [Change("overwrite", p) for p in paths if "-y" in words and not p.value.startswith("-")]


def _ssh_keygen(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-f= -t= -b= -C= -N= -P= -R= -F= -E= -m= -a= -I= -s= -n= -V= -Y=")
    if options.has("-l -y -F -L -B -e -i -Q -Y"):
        return []
    effect: Effect = "write" if options.has("-R -p -c -H") else "overwrite"
    return [Change(effect, path) for path in options.values("-f")]


def _rename(args: Sequence[Arg]) -> list[Change]:
    options = Options(args)
    paths = [] if options.has("-n --no-act --nono") else options.operands[1:]
    return [Change("move", path, recursive=True, follows=False) for path in paths]


def _virtual_environment(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-p= --python= --prompt=")
    # Clearing what is named as an environment loses nothing that cannot be installed again.
    folders = [path for path in options.operands if "env" not in path.value.rpartition("/")[2]]
    return [Change("delete", path, recursive=True) for path in folders if options.has("--clear")]


def _find(args: Sequence[Arg]) -> list[Change]:
    search = read_find(args)
    deleted = search.found if search.deletes else []
    return [Change("overwrite", path) for path in search.outputs] + [
        Change("delete", path, follows=False, harmless=search.only_empty) for path in deleted
    ]


_TOOLS: dict[str, Callable[[Sequence[Arg]], list[Change]]] = {
    **dict.fromkeys(["chmod", "chown", "chgrp", "chattr", "chflags"], _permissions),
    **{name: partial(_compress, suffix, "un" in name) for name, suffix in _COMPRESSORS.items()},
    "sqlite3": _sqlite,
    "tee": _tee,
    "sponge": _tee,
    "truncate": _truncate,
    "shred": _shred,
    "dd": _dd,
    "dcfldd": _dd,
    "sed": _sed,
    "perl": _edits_in_place,
    "ruby": _edits_in_place,
    "awk": _awk,
    "gawk": _awk,
    "yq": _yq,
    "patch": _patch,
    "uniq": _second_operand("-f= -s= -w="),
    "xxd": _second_operand("-c= -g= -l= -s= -o= -n= -len= -cols= -seek= -ps -plain"),
    "curl": _curl,
    "wget": _wget,
    "ffmpeg": _ffmpeg,
    "ssh-keygen": _ssh_keygen,
    "rename": _rename,
    "venv": _virtual_environment,
    "virtualenv": _virtual_environment,
    "find": _find,
    "git": git_changes,
    **copies.TOOLS,
}
# Homebrew installs the GNU tools with a "g" before their names, and zsh has its own with "zf_".
OTHER_NAMES = {
    prefix + name: name
    for prefix in ("g", "zf_")
    for name in ("rm", "mv", "cp", "ln", "dd", "sed", "tar", "find", "xargs", "chmod", "chown")
}
