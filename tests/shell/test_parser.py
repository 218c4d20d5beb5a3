import pytest

from conn.shell import nodes
from conn.shell.errors import ParseError, Unfinished
from conn.shell.parser import parse
from tests.shell.real_shells import RealShell, everything


def commands(line, **options):
    found = (n for n in everything(parse(line, **options)) if isinstance(n, nodes.Simple))
    return [" ".join(word.literal or word.text for word in node.words) for node in found]


# In each, a reader that is too simple would miss `q a b`.
HIDDEN = [
    "q 2>&1 a b", "<a.c q a <<<x b", "A=1 2>&1 B=2 q a b", "q a <&-b", "p x#y; q a b",
    "p $#; q a b", "p # \\\nq a b", "p &\\\n& q a b", "! time -p q a b", "p <<E; q a b\nx\nE",
    "p <<E\n'$(q a b)'\nE", "p <<-E\n\tx\n\tE\nq a b", "p <<A <<B\nA\n`q a b`\nB",
    "p <<E\n E\n'\nE\nq a b #'", "p <<E\nE\\\n\nq a b", "p \"$(p <<'E'\n) it's\nE\n)\"; q a b",
    "p ${u:-$(q a b)}", "p \"${u:-'$(q a b)'}\"", "p ${l[$(q a b)0]}", "p $((1$(q a b)))",
    "p $[1$(q a b)]", "p $((q a b) )", "((p); q a b)", "p `p \\`q a b\\``", "p $(p #)\nq a b)",
    "p $(case x in x) q a b;; esac)", "[[ x =~ (a|`q a b`) ]]", "A=(1 $(q a b))",
    "declare A=($(q a b))", "for i in $(q a b); do p; done", "case x in $(q a b)) p;; esac",
    "{ p; } <<<$(q a b)", "p <(q a b)", "[ x ; q a b", "p $'\\''; q a b", "g() { q a b; }; g",
]  # fmt: skip
# In each, `q` is only text.
INERT = [
    "p # ; q", "p '$(q)'", 'p "\\$(q)"', "p \\; q", "p <<'E'\n$(q)\nE", 'p <<E"O"F\n$(q)\nEOF',
    "p <<E\nq\n\\$(q)\nE", "p ${u:-'$(q)'}", "p \"${v#'$(q)'}\"", "[[ a < q && q ]]", "((q))",
    "case q in q) p;; esac", "p \\\nq", "p <<E\nx\\\nE\nq\nE",
]  # fmt: skip


@pytest.mark.parametrize("line", HIDDEN)
def test_a_hidden_command_is_found_and_real_bash_runs_it(line, tmp_path):
    assert "q a b" in commands(line)
    assert ["q", "a", "b"] in RealShell("bash", tmp_path).run([line])[0]


@pytest.mark.parametrize("line", INERT)
def test_text_is_not_taken_for_a_command(line, tmp_path):
    assert "q" not in commands(line)
    assert ["q"] not in RealShell("bash", tmp_path).run([line])[0]


@pytest.mark.parametrize(
    "line",
    ["p 'a", 'p "a', "p $(a", "p `a", "p ${a", "p &&", "p |", "p \\", "p >", "if p; then q", "{ p",
     "p <<E", "p <<E\nx", "for i in a", "case a in", "[[ a", "g()", "A=(1"],
)  # fmt: skip
def test_unfinished_input_is_told_as_such(line):
    with pytest.raises(Unfinished):
        parse(line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("| p", "found `|` where a command"), ("p ;; q", "`;;`"), ("p & ; q", "`;`"), ("fi", "`fi`"),
     ("( )", "`)`"), ("p a (b)", "`("), ("p <2>&1", "a word after `<`"), ("p\0", "NUL"),
     ("p `a '`", "between backquotes"), ("p <<$a\n$a", "delimiter"), ("[[ a b ]]", "`]]`")],
)  # fmt: skip
def test_wrong_input_names_its_cause(line, cause):
    with pytest.raises(ParseError) as error:
        parse(line)
    assert cause in str(error.value)
    assert not isinstance(error.value, Unfinished)


def test_a_segment_has_its_redirections_and_here_documents_but_no_comments():
    tree = parse("A=1 p $(q # why\n) <<E >f | r # note\nbody\nE")
    texts = [node.text for node in nodes.walk(tree) if isinstance(node, nodes.Simple)]
    assert texts == ["A=1 p $(q \n) <<E >f\nbody\nE", "r"]


def test_a_bracket_is_a_command_and_its_greater_than_writes():
    (redirect,) = parse("[ a > f ]").commands[0].redirects
    assert (redirect.operator, redirect.target.literal) == (">", "f")


def test_an_array_element_before_a_command_is_an_assignment():
    assert commands("a[0]=1 q a b") == ["q a b"]


def test_without_comments_a_hash_is_a_word():
    assert commands("p # ; q", syntax="zsh", comments=False) == ["p #", "q"]
