"""Seeded comparisons with shfmt and the real shells, over generated lines."""

import json
import subprocess
import sys
from random import Random

import pytest

from conn.shell import nodes
from conn.shell.errors import ParseError
from conn.shell.parser import parse
from scripts import compare_parser
from tests.shell.generated import program, soup
from tests.shell.real_shells import RealShell, covers, everything
from tests.support.programs import need


def parsed_soup(syntax, count):
    random = Random(syntax)
    while count:
        line = soup(random, syntax)
        try:
            yield line, parse(line, syntax=syntax)
        except ParseError:
            continue
        count -= 1


def test_valid_programs_have_the_outline_that_shfmt_gives():
    need("shfmt")
    random = Random(1)
    lines = [program(random, depth=index % 4) for index in range(200)]
    assert [line for line in lines if compare_parser.compare(line) != compare_parser.AGREED] == []


def test_nothing_parses_that_bash_rejects():
    lines = [line for line, _ in parsed_soup("bash", 500)]
    assert [line for line in lines if not compare_parser.bash_accepts(line)] == []


def may_be_run(tree):
    """With no function there is no recursion, and with no output redirection no file changes."""
    return not any(
        isinstance(node, nodes.Function)
        or any(">" in r.operator and r.text != "2>&1" for r in getattr(node, "redirects", ()))
        for node in everything(tree)
    )


@pytest.mark.parametrize("syntax", ["bash", "zsh", "fish"])
def test_the_real_shell_starts_nothing_that_was_not_foreseen(syntax, tmp_path):
    shell = RealShell(syntax, tmp_path)
    lines = [line for line, tree in parsed_soup(syntax, 1000) if may_be_run(tree)]
    started = [(line, a) for line, run in zip(lines, shell.run(lines), strict=True) for a in run]
    assert len(started) > 500
    assert [
        (line, arguments)
        for line, arguments in started
        if not any(covers(words, arguments) for words in shell.foreseen(line, in_any_version=True))
    ] == []


@pytest.mark.parametrize(
    ("line", "misread_as", "outcome"),
    [
        ("p 2>&1 --force", "p 2>&1", compare_parser.MISPARSED),
        ("p '*'", "p *", compare_parser.MISPARSED),
        ("p ${a:-$(q)}", "p ${a:-q}", compare_parser.MISPARSED),
        ("p && q", "p || q", compare_parser.MISPARSED),
        ("p )", "p", compare_parser.LENIENT),
        ("p", "p )", compare_parser.UNPARSED),
        ("p", None, compare_parser.CRASHED),
    ],
)
def test_the_comparison_catches_a_faulty_parser(line, misread_as, outcome, monkeypatch):
    need("shfmt")
    monkeypatch.setattr(compare_parser, "parse", lambda _: parse(misread_as))
    assert compare_parser.compare(line) == outcome


def test_the_comparison_runs_no_line(tmp_path):
    need("shfmt")
    # shfmt misreads the first two, so that bash has to print them.
    lines = ["p # \\\n>made", 'p $(>made) <<E"O"F\n$(x)\nEOF', "p $'$(>made)'"]
    (tmp_path / "lines.json").write_text(json.dumps(lines))
    command = [sys.executable, compare_parser.__file__, "lines.json"]
    report = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert f"3  {compare_parser.AGREED}" in report
    assert not (tmp_path / "made").exists()
