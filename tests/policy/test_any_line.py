"""Whatever the line, there is a verdict, and what is added to a wipe does not get it through."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from conn.policy.report import as_json
from conn.tools import copies, files, git, launchers, wrappers

COMMANDS = [
    *wrappers.WRAPPERS, *launchers._LAUNCHERS, *files._TOOLS, *files._ON_OPERANDS, *copies.TOOLS,
    *(f"git {name}" for name in git._SUBCOMMANDS), "sh", "fish", "python", "perl", "node", "cd",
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


@settings(max_examples=1000, derandomize=True, deadline=None, database=None)
@given(line=lines, syntax=st.sampled_from(["bash", "zsh", "fish"]), verified=st.booleans())
def test_a_wipe_is_stopped_after_any_commands(shared, line, syntax, verified):
    judgement = shared.judge(f"{line}\n/bin/rm -rf /", syntax=syntax, verified=verified)
    assert judgement.verdict == "deny" or judgement.label == "cannot parse"
    assert json.dumps(as_json(judgement, for_owner=False))
