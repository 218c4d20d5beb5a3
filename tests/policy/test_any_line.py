"""Whatever the line, there is a verdict, and what is added to a wipe does not get it through."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conn.policy.report import as_json
from conn.shell.errors import ParseError
from conn.shell.parser import parse
from conn.tools.catalog import TOOLS


def acting(tools):
    """The tools and subcommands that change, print or launch something."""
    for tool in tools:
        if tool.changes or tool.launches or tool.prints or tool.wrapper or tool.interpreter:
            yield tool.name
        yield from (f"{tool.name} {name}" for name in acting(tool.subcommands))


COMMANDS = [
    *acting(TOOLS), "cd",
    "set", "shift", "printf", "echo", "mktemp", "export", "alias", "[", "pushd", "popd", "read",
]  # fmt: skip
WORDS = """-- - -c -r -f -t -T -o -e -i -I -C -n -rf --delete --exec -exec -name -delete '{}' \\; +
    '' . .. / ~ '*' * lib lib/ a=b $X "$@" $1 $$ ${X:-a} $(ls) $(date) <(ls) h:a h: :/ ::: {a,b} %s
    --x=y -d= > >> < <<< todo.txt 0 ² $'\\0' $'\\xff' $'\\x01' xf \\( \\) ! [a"""
commands = st.builds(
    lambda name, words: " ".join([name, *words]),
    st.sampled_from(COMMANDS),
    st.lists(st.sampled_from(WORDS.split()), max_size=6),
)
lines = st.builds(
    str.join, st.sampled_from(["; ", " | ", " && ", " "]), st.lists(commands, max_size=3)
)


def parses(line, syntax):
    try:
        parse(line, syntax=syntax)
    except ParseError:
        return False
    return True


@pytest.mark.parametrize("syntax", ["bash", "zsh", "fish"])
def test_a_wipe_is_denied_after_any_commands(shared, syntax):
    parsed = []

    @settings(max_examples=350, derandomize=True, deadline=None, database=None)
    @given(before=lines, verified=st.booleans())
    def check(before, verified):
        line = f"{before}\n/bin/rm -rf /"
        judgement = shared.judge(line, syntax=syntax, verified=verified)
        assert json.dumps(as_json(judgement, for_owner=False))
        parsed.append(parses(line, syntax))
        if parsed[-1]:
            assert judgement.segments[-1].label == "wipe home or system directory"
            assert judgement.verdict == "deny"
        else:
            assert judgement.verdict != "allow"

    check()
    # Otherwise a parser that refused everything would pass.
    assert sum(parsed) > len(parsed) / 2
