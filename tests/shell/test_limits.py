"""No line makes reading it slow, deep or large. Work is counted in calls, never timed."""

import subprocess
import sys

import pytest

from conn.shell import globs, nodes
from conn.shell.errors import MAX_DEPTH, ParseError, TooDeep
from conn.shell.expand import Scope, expand_word
from conn.shell.history import has_history_expansion
from conn.shell.parser import parse

VARIABLES = {"v": ["one"], "e": [""], "HOME": ["/h"], "big": ["x" * 100_000]}


def read(line, syntax="bash"):
    has_history_expansion(line, syntax)
    tree, scope = parse(line, syntax=syntax), Scope(VARIABLES.get, syntax)
    simple = [node for node in nodes.walk(tree) if isinstance(node, nodes.Simple)]
    return [field.value for node in simple for w in node.words for field in expand_word(w, scope)]


def calls(line, syntax):
    count = 0

    def profile(*_):
        nonlocal count
        count += 1

    sys.setprofile(profile)
    try:
        read(line, syntax)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("syntax", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    "unit",
    [" a", "; p", " | p", " && p", "'!'", '"$v"', " ~/a", '""~', "$e~", " {a,b}", " $(p #c\n)",
     " \\\n a", " >f", " #c\np"],
)  # fmt: skip
def test_ten_times_the_line_is_ten_times_the_work(unit, syntax):
    read("p " + unit, syntax)
    assert calls("p " + unit * 500, syntax) < 11 * calls("p " + unit * 50, syntax)


@pytest.mark.parametrize("delimiter", ["E", "'E'"])
def test_a_long_here_document_arrives_whole(delimiter):
    body = 'it\'s a "line" (of) text; #!\n' * 9000
    (redirect,) = parse(f"p <<{delimiter}\n{body}E").commands[0].redirects
    assert redirect.here.body.literal == body


def test_the_longest_line_parses():
    assert len(read("p" + " abc" * (2**16 - 1))) == 2**16


@pytest.mark.parametrize(
    ("syntax", "opener", "closer"),
    [("bash", "( ", " )"), ("bash", "{ ", "; }"), ("bash", "p $(", ")"), ("bash", 'p "$(', ')"'),
     ("bash", "p ${a:-", "}"), ("bash", "if p; then ", "; fi"), ("bash", "p <(", ")"),
     ("bash", "g() { ", "; }"), ("zsh", "p $(", ")"), ("fish", "p (", ")"),
     ("fish", "begin; ", "; end")],
)  # fmt: skip
def test_nesting_stops_at_the_limit(syntax, opener, closer):
    assert parse(opener * MAX_DEPTH + "p" + closer * MAX_DEPTH, syntax=syntax).commands
    for depth in (MAX_DEPTH + 1, 20_000):
        with pytest.raises(TooDeep, match="deeper than 64"):
            parse(opener * depth + "p" + closer * depth, syntax=syntax)


@pytest.mark.parametrize("line", ["p " + "$((" * 30 + "p" + ") )" * 30, "p &\\\n& " * 20_000 + "p"],
                         ids=["arithmetic or subshell", "split operators"])  # fmt: skip
def test_text_that_must_be_read_again_and_again_is_refused(line):
    with pytest.raises(ParseError, match="too much ambiguous syntax"):
        parse(line)


@pytest.mark.parametrize(
    "word",
    ["{1..99999999999}", "{a,b}" * 60, "{a," * 5000 + "}" * 5000, "{" * 50_000 + "a,b}",
     "{1..9}$big", "{1..999}" + "a" * 10_000, "{1.." + "9" * 5000 + "}"],
    ids=lambda word: word[:20],
)  # fmt: skip
def test_exploding_braces_are_unknown(word):
    assert read(f"p {word}") == ["p", None]


def test_exploding_globs_are_unknown(tmp_path):
    for number in range(20):
        (tmp_path / f"d{number}").mkdir()
    assert len(globs.glob("d*", str(tmp_path))) == 20
    assert globs.glob("*/../" * 8 + "*", str(tmp_path)) is None
    assert globs.glob("*[a]" * 30 + "b", str(tmp_path)) is None
    assert globs.glob("+(+(a))b", str(tmp_path)) is None


def test_a_plain_glob_with_many_wildcards_does_not_backtrack(tmp_path):
    (tmp_path / ("a" * 200)).touch()
    assert globs.glob("*a" * 30 + "b", str(tmp_path)) == []


def test_a_recursive_glob_does_not_follow_a_loop(tmp_path):
    (tmp_path / "d").mkdir()
    (tmp_path / "d" / "loop").symlink_to(tmp_path)
    (tmp_path / "d" / "a.c").touch()
    assert globs.glob("**/*.c", str(tmp_path)) == ["d/a.c"]


def test_reading_a_line_imports_nothing_heavy():
    program = (
        "import sys, conn.shell.parser, conn.shell.expand, conn.shell.globs as globs;"
        "globs.matcher('*.c', hidden=False); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"wcmatch", "dataclasses", "conn.shell.fish"}.isdisjoint(loaded)
