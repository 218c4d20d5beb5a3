"""Commands that run the rest of their arguments as a command: sudo, env, timeout."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from conn.tools.arguments import Arg, Options, joined, unknown
from conn.tools.launch import Launch


class Wrapper(NamedTuple):
    options: str = ""
    # Words before the command: a duration, a lock file.
    operands: int = 0
    # Options with which nothing is run.
    idle: str = ""
    # Options whose value is the command's directory.
    directory: str = ""
    # The command sees other files than we do.
    remote: bool = False


_SUDO = """-u= --user= -g= --group= -h= --host= -p= --prompt= -C= --close-from= -D= --chdir= -R=
    --chroot= -r= --role= -t= --type= -T= --command-timeout= -U= --other-user="""
_TIMEOUT = Wrapper("-s= --signal= -k= --kill-after=", operands=1)

WRAPPERS = {
    "sudo": Wrapper(_SUDO, idle="-l --list -e --edit -v -K -V", directory="-D --chdir"),
    "doas": Wrapper("-u= -C= -a=", idle="-C -L"),
    "pkexec": Wrapper("-u= --user="),
    "run0": Wrapper("-u= --user= -g= --group= -D= --chdir= --setenv=", directory="-D --chdir"),
    "gosu": Wrapper(operands=1),
    "su-exec": Wrapper(operands=1),
    "setpriv": Wrapper("--reuid= --regid= --groups= --inh-caps="),
    "env": Wrapper(
        "-u= --unset= -C= --chdir= -S= --split-string= -P= -a= --argv0=", directory="-C --chdir"
    ),
    "command": Wrapper(idle="-v -V -q -s --search --query"),
    "builtin": Wrapper(),
    "exec": Wrapper("-a="),
    "noglob": Wrapper(),
    "nocorrect": Wrapper(),
    "time": Wrapper("-f= --format= -o= --output="),
    "timeout": _TIMEOUT,
    "gtimeout": _TIMEOUT,
    "nohup": Wrapper(),
    "setsid": Wrapper(),
    "nice": Wrapper("-n= --adjustment="),
    "ionice": Wrapper("-c= --class= -n= --classdata=", idle="-p -P -u --pid"),
    "chrt": Wrapper(operands=1, idle="-p --pid -m"),
    "taskset": Wrapper(operands=1, idle="-p --pid"),
    "numactl": Wrapper("-N= -m= -C= -i= -p="),
    "prlimit": Wrapper("-p= --pid= -o="),
    "cpulimit": Wrapper("-l= --limit= -p= -e="),
    "stdbuf": Wrapper("-i= -o= -e= --input= --output= --error="),
    "unbuffer": Wrapper(),
    "rlwrap": Wrapper("-f= -H= -s= -S= -C="),
    "chronic": Wrapper(),
    "ifne": Wrapper(),
    "caffeinate": Wrapper("-t= -w="),
    "arch": Wrapper("-arch= -arm64 -x86_64"),
    "xcrun": Wrapper("--sdk= -sdk= --toolchain=", idle="-f --find"),
    "flock": Wrapper("-w= --wait= --timeout= -E= --conflict-exit-code=", operands=1),
    "busybox": Wrapper(),
    "shx": Wrapper(),
    "toybox": Wrapper(),
    "strace": Wrapper("-o= -e= -p= -s= -u= -E= -P= -a= -I= -S="),
    "ltrace": Wrapper("-o= -e= -p= -s= -u= -l= -n="),
    "valgrind": Wrapper(),
    "fakeroot": Wrapper("-i= -s= -l="),
    "faketime": Wrapper(operands=1),
    "eatmydata": Wrapper(),
    "firejail": Wrapper(),
    "proxychains": Wrapper("-f="),
    "proxychains4": Wrapper("-f="),
    "torsocks": Wrapper("-u= -p= -a= -P="),
    "sshpass": Wrapper("-p= -f= -d= -P="),
    "ssh-agent": Wrapper("-a= -t= -E= -P="),
    "dbus-run-session": Wrapper(),
    "systemd-run": Wrapper("-u= --unit= -p= --property= -E= --setenv= --uid= --gid= --slice="),
    "systemd-inhibit": Wrapper("--what= --who= --why= --mode="),
    "screen": Wrapper("-S= -c= -t= -p= -h= -Logfile=", idle="-r -x -X -l -R"),
    "entr": Wrapper(),
    "unshare": Wrapper("-R= --root= -w= --wd= -S= -G=", directory="-w --wd"),
    "nsenter": Wrapper("-t= --target= -S= -G=", remote=True),
    "chroot": Wrapper("--userspec= --groups=", operands=1, remote=True),
}
# They add nothing to what the command may do, so the policy's `default` does not apply to them.
PLAIN = WRAPPERS.keys() - {"sudo", "doas", "pkexec", "run0", "gosu", "su-exec", "setpriv"}

_ASSIGNMENT = r"[^=/-][^=/]*="


def unwrapped(name: str, args: Sequence[Arg]) -> list[Launch]:
    wrapper = WRAPPERS[name]
    options = Options(args, wrapper.options, in_order=True)
    if options.has(f"{wrapper.idle} --help --version"):
        return []
    words = options.operands[wrapper.operands :]
    if words and words[0].value in ("--", "-"):
        words = words[1:]
    if name == "flock" and words and words[0].value in ("-c", "--command"):
        return [Launch(script=joined(words[1:]), construct="sh -c")]
    if name == "env" and (split := options.value("-S --split-string")):
        return [Launch(script=joined([split, *words]), construct="env -S")]
    count = 0
    while count < len(words) and re.match(_ASSIGNMENT, words[count].value):
        count += 1
    cwd = options.value(wrapper.directory)
    if name == "sudo" and options.has("-i --login"):
        cwd = unknown("~")
    if count == len(words):
        starts_a_shell = name in ("sudo", "doas") and options.has("-s -i --shell --login")
        return [Launch([Arg("sh", "sh")], cwd=cwd)] if starts_a_shell else []
    same_shell = name in ("command", "builtin", "time")
    launch = Launch(words[count:], environment=words[:count], cwd=cwd, remote=wrapper.remote)
    return [launch._replace(same_shell=same_shell)]
