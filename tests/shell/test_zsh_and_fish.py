"""Ordinary lines of zsh and fish parse; their own syntax is read rightly or refused."""

import subprocess

import pytest

from conn.shell.errors import ParseError
from conn.shell.parser import parse
from tests.shell.real_shells import RealShell, covers
from tests.support.programs import need

EVERYWHERE = [
    "git log --oneline HEAD~3..HEAD^ | head -5", "make && make test || echo 'it failed'",
    "ls -l src/**/*.py 2>/dev/null", "find . -name '*.c' -exec wc -l {} +", "git show stash@{0}",
    "A=1 npm test &>log", 'docker run -v "$PWD:/app" -p 80:80 web',
    "mkdir -p a/{b,c}",
    "[ -f a ] && cat a", 'cd "$(git rev-parse --show-toplevel)"',
    "pip install 'a[b]>=1' # why", "curl -s \\\n  -H 'A: b' \"$URL\" | jq '.[0]'", "sleep 1 &",
]  # fmt: skip
ORDINARY = {
    "zsh": [
        *EVERYWHERE, "for f in *.c; do echo ${f%.c} $f:r; done", "[[ -d a && $b == c* ]] || exit",
        "git commit -m \"$(cat <<'E'\nit's done\nE\n)\"", "noglob curl a?b",
        "echo '==' a = b", "sleep 1 &!",
        "path=(~/bin $path); echo $#path $path[1]", "diff <(a) <(b) |& less", "echo a >! b",
        "g() { local a=$1; echo $((a + 1)); }", "case $1 in a|b) c;; esac", 'echo "${a:-b}" $?',
    ],
    "fish": [
        *EVERYWHERE, "set -gx PATH ~/bin $PATH", "for f in *.c; echo (basename $f .c); end",
        "test -d a; and cd a; or echo $status", "if not a; b; else if c; d; else; e; end",
        "while read -l a; echo $a[1]; end <f", "function g -d 'Go'; echo $argv; end",
        "switch $a; case b 'c*'; d; case '*'; e; end", "begin; a; b; end 2>&1 | c", "a 2>| b",
        "source .venv/bin/activate.fish",
    ],
}  # fmt: skip

# In each, the real shell starts `q a`, and bash's reading of the line would not show that.
OWN_SYNTAX = {
    "zsh": [
        "p *(e:'q a':)", "p a.c(e{q a})", "p =(q a)", "noglob q a", "nocorrect q a",
        "nocorrect noglob q a", "nocorrect A=1 q a", "repeat 1 q a", "{q a}", "{ q a }",
        "() { q a }", "() q a", "function { q a; }", "for i (x) q a", "for i in x; q a",
        "foreach i (x) q a; end", "if [[ x ]] q a",
        "if (( 1 )) { q a; }; p", "{ p; } always { q a; }",
        "p ${(e):-'$(q a)'}", "q ${(L):-A}", "q ${${:-xa}#x}", "q $=s[1]", "q $s[1]",
        "q ${s:0:1}",
        "2>&1 repeat 1 q a", "2>&1 { q a }",
    ],
    "fish": [
        "p (q a)", "p x(q a)y", "p; and q a", "not p; or q a", "not q a", "begin; q a; end",
        r"p '\''; q a #'", r"p '\\'; q a", "p 2>| q a", "p &| q a", r"\x71 a", r"q \141",
        "p `; q a #`", "p $l[(q a)1]", "p {x,(q a)}", "A=(q a) p", "if q a; end",
        "'not' q a", "p; 'and' q a", "q \\\n# note\n a", "for i in (q a); end", "p <(q a)a.c",
    ],
}  # fmt: skip


def rows(table):
    return [(syntax, line) for syntax, lines in table.items() for line in lines]


@pytest.mark.parametrize(("syntax", "line"), rows(ORDINARY))
def test_an_ordinary_line_parses(syntax, line):
    subprocess.run([need(syntax), "-n"], input=line, text=True, check=True)
    assert parse(line, syntax=syntax).commands


@pytest.mark.parametrize(("syntax", "line"), rows(OWN_SYNTAX))
def test_own_syntax_never_hides_a_command(syntax, line, tmp_path):
    shell = RealShell(syntax, tmp_path)
    assert ["q", "a"] in shell.run([line])[0]
    try:
        foreseen = shell.foreseen(line)
    except ParseError:
        return
    assert any(covers(words, ["q", "a"]) for words in foreseen)


@pytest.mark.parametrize(
    "line",
    [
        "=q a",
        "p =q",
        "p ''=q",
        "p {=q,a}",
        "A==q",
        "p >=q",
        "p <1-9>",
        "- q",
        "p a}\\\n\nq",
        "p ${v::=a}",
    ],
)
def test_zsh_words_with_a_meaning_of_their_own_are_refused(line):
    with pytest.raises(ParseError, match="zsh syntax that is not inspected"):
        parse(line, syntax="zsh")


def test_noglob_keeps_wildcards_as_text(tmp_path):
    shell, line = RealShell("zsh", tmp_path), "noglob p *.c {a,b} $v"
    assert shell.foreseen(line) == shell.run([line])[0] == [["p", "*.c", "a", "b", "one"]]


@pytest.mark.parametrize(
    ("syntax", "line", "operator"),
    [("zsh", "p >! f", ">|"), ("zsh", "p >>! f", ">>"), ("zsh", "p >&| f", "&>"),
     ("zsh", "p >>& f", "&>>"), ("fish", "p >? f", ">"), ("fish", "p &> f", "&>")],
)  # fmt: skip
def test_own_redirections_find_the_file_that_the_shell_writes(syntax, line, operator, tmp_path):
    (redirect,) = parse(line, syntax=syntax).commands[0].redirects
    assert (redirect.operator, redirect.target.literal) == (operator, "f")
    shell = RealShell(syntax, tmp_path)
    shell.run([line])
    assert (shell.cwd / "f").exists()
