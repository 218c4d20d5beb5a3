"""Tools that download, and tools that carry a command to another machine or terminal."""

from collections.abc import Callable, Sequence
from functools import partial

from conn.tools.arguments import (
    UNKNOWN,
    Arg,
    Options,
    Stream,
    from_first_operand,
    joined,
    literal,
    under,
)
from conn.tools.change import Change, Effect
from conn.tools.launch import Launch, Runner
from conn.tools.tool import Tool

_SSH = """-b= -B= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -P= -Q= -R= -S= -W=
    -w="""
_CURL = """-o= --output= --output-dir= -X= -H= -d= -u= -A= -e= -b= -c= -w= -m= -T= -F= -x= -D= -K=
    -E= -r= -C= --data= --data-raw= --data-binary= --header= --request= --user= --max-time="""
_WGET = "-O= --output-document= -P= --directory-prefix= -o= -a= -i= -t= -T= -U= -e= -w="
_TMUX_ENTER = ("Enter", "ENTER", "enter", "C-m", "KPEnter")


def _ssh(args: Sequence[Arg], stdin: Stream | None, listed: str = _SSH) -> list[Launch]:
    # Options may follow the host too.
    before = Options(args, listed, in_order=True)
    after = Options(before.operands[1:], listed, in_order=True)
    host = before.operands[0] if before.operands else None
    launch = Launch(script=joined(after.operands), construct="ssh", remote=True, host=host)
    if after.operands or stdin is None or before.has("-n -N -G -V"):
        return [launch]
    return [launch._replace(script=stdin.content, reads_input=False)]


def _ssh_keygen(args: Sequence[Arg]) -> list[Change]:
    options = Options(args, "-f= -t= -b= -C= -N= -P= -R= -F= -E= -m= -a= -I= -s= -n= -V= -Y=")
    if options.has("-l -y -F -L -B -e -i -Q -Y"):
        return []
    effect: Effect = "write" if options.has("-R -p -c -H") else "overwrite"
    return [Change(effect, path) for path in options.values("-f")]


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


def _download(name: str) -> Callable[..., Stream]:
    return lambda *_: Stream(Arg(UNKNOWN, f"$({name})"), downloaded=True)


def _send_keys(args: Sequence[Arg], _: Stream | None) -> list[Launch]:
    """The lines that tmux types and ends with Enter."""
    names = {**dict.fromkeys(_TMUX_ENTER, "\0"), "Space": " ", "C-c": "", "C-u": "", "Escape": ""}
    keys = from_first_operand(args, "-t= -N=")
    *lines, _unentered = "".join(names.get(key.value, key.value) for key in keys).split("\0")
    return far_scripts([line for line in lines if line], keys)


def far_scripts(texts: Sequence[str], source: Sequence[Arg]) -> list[Launch]:
    """Shell text that was taken out of the `source` words, to run somewhere else."""
    written = joined(source).written
    return [Launch(script=literal(text)._replace(written=written), remote=True) for text in texts]


_IN_TMUX = Runner("-s= -n= -t= -c= -e= -x= -y= -l= -F=", joined=True, directory="-c=")
_TMUX = [
    Tool("new-session", "new", runner=_IN_TMUX),
    Tool("new-window", "neww", runner=_IN_TMUX),
    Tool("split-window", "splitw", runner=_IN_TMUX),
    Tool("send-keys", "send", launches=_send_keys),
    Tool("kill-server"),
]
_ON_HOST = Runner(operands=1, remote=True, joined=True)

TOOLS = [
    Tool("ssh", launches=_ssh),
    Tool("autossh", launches=partial(_ssh, listed=f"{_SSH} -M=")),
    Tool("ssh-keygen", changes=_ssh_keygen),
    Tool("mosh", runner=Runner("--ssh= -p= --port=", operands=1, remote=True)),
    Tool(
        "tsh",
        subcommands=[Tool("ssh", runner=_ON_HOST._replace(options="-l= --login= -p= --port="))],
    ),
    Tool("tailscale", subcommands=[Tool("ssh", runner=_ON_HOST)]),
    Tool("pdsh", runner=Runner("-w= -x= -g= -l= -R= -f= -t= -u=", remote=True, joined=True)),
    Tool("clush", runner=Runner("-w= -x= -g= -l= -f= -t= -u= -o=", remote=True, joined=True)),
    Tool(
        "pssh",
        "parallel-ssh",
        runner=Runner("-h= -H= -l= -p= -o= -e= -t= -O= -x= -X=", remote=True, joined=True),
    ),
    Tool(
        "adb",
        global_options="-s= -t= -H= -P=",
        subcommands=[Tool("shell", runner=Runner(remote=True, joined=True))],
    ),
    Tool("tmux", global_options="-L= -S= -f=", subcommands=_TMUX, abbreviates=True, detaches=True),
    Tool("curl", changes=_curl, prints=_download("curl"), saves_output=True),
    Tool("wget", "wget2", changes=_wget, prints=_download("wget"), saves_output=True),
    Tool("fetch", prints=_download("fetch")),
    Tool("http", "https xh xhs", options="-h", prints=_download("http")),
]
