"""What a wrapper such as sudo, env or timeout runs."""

import re
from collections.abc import Sequence

from conn.tools.arguments import Arg, Options, joined, unknown
from conn.tools.launch import Launch, Wrapper

_ASSIGNMENT = r"[^=/-][^=/]*="


def unwrapped(wrapper: Wrapper, args: Sequence[Arg]) -> list[Launch]:
    options = Options(args, wrapper.options, in_order=True)
    if options.has(f"{wrapper.idle} --help --version"):
        return []
    words = options.operands[wrapper.operands :]
    if words and words[0].value in ("--", "-"):
        words = words[1:]
    if words and words[0].value in wrapper.scripts.split():
        return [Launch(script=joined(words[1:]), construct="sh -c")]
    if split := options.value(wrapper.splits):
        return [Launch(script=joined([split, *words]), construct="env -S")]
    count = 0
    while count < len(words) and re.match(_ASSIGNMENT, words[count].value):
        count += 1
    cwd = unknown("~") if options.has(wrapper.login) else options.value(wrapper.directory)
    if count == len(words):
        return [Launch([Arg("sh", "sh")], cwd=cwd)] if options.has(wrapper.starts_shell) else []
    launch = Launch(words[count:], environment=words[:count], cwd=cwd, remote=wrapper.remote)
    return [launch._replace(same_shell=wrapper.same_shell)]
