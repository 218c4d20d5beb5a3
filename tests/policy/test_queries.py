import subprocess

import pytest

from conn.policy.queries import QUERIES, is_simple_query
from tests.support.programs import need

LISTED = (
    ": true false pwd echo printf ls cat head tail wc grep fgrep egrep cut tr cmp readlink realpath"
    " basename dirname uname id whoami uptime df du free ps"
)

EXCLUDED = {
    "another command": ["rm x", "sed -n 1p f", "find .", "lsof", "cd /", "", "  "],
    "not the bare name": ["/bin/ls", "./ls", r"\ls", "'ls'", 'l"s"', "LS", "ls=1"],
    "leading assignment": ["A=1 ls", "PATH=. ls", "A=1"],
    "wrapper": ["sudo ls", "env ls", "command ls", "time ls", "exec ls", "noglob ls", "! ls"],
    "redirection": ["ls >f", "ls 2>/dev/null", "cat <f", "cat <<<a", "ls 2>&1", ">f ls"],
    "printf -v": ["printf -v a b", "printf -va b", "printf '-v' a b", r"printf \-v a b"],
    "printf conversion": [
        "printf %d 1", "printf %n a", "printf %b a", "printf %5s a", "printf %q a", "printf 100%",
        "printf -- %n a", "printf '%%%n' a", r"printf '\045n' a", "printf '%'n a", "printf",
    ],
    "unfinished quote": ["echo 'a", 'echo "a', "echo a\\", r'echo "a\"'],
    "parameter": ["echo $A", 'echo "$A"', "echo ${A:=b}", "echo $?", r'echo "\\$A"'],
    "substitution": ["echo $(id)", "echo `id`", 'echo "`id`"', "cat <(id)", "echo $((1))"],
    "pathname": ["ls *", "ls a?", "ls [ab]", "ls 'a'*", "ls ^a", "ls a(.)", "ls a#"],
    "tilde": ["ls ~", "ls ~root", "echo a=~"],
    "brace": ["echo {a,b}", "echo {1..3}"],
    "zsh's =command": ["ls =ls", "ls ''=ls"],
    "dollar quote": [r"echo $'\x41'", 'echo $"a"'],
    "history": ["echo !!", "echo !$", 'echo "a!b"', "!ls", r'echo "\!"', '''echo "'!a'"'''],
    "quick substitution": ["^a^b", "^ls^rm^"],
    "compound": [
        "ls; ls", "ls;", "ls | wc", "ls && ls", "ls || ls", "ls &", "(ls)", "{ ls; }", "ls\nls",
        "ls() { id; }", "if true; then ls; fi", "for a in b; do ls; done",
    ],
    "comment": ["ls # a", "ls #'\nid #'"],
    "editor key": ["ls\ta", "echo 'a\tb'", "echo '\x15id'", "ls\r", "echo 'a\nb'", "echo \ud800"],
}  # fmt: skip


def test_the_queries_are_exactly_the_listed_ones():
    assert set(LISTED.split()) == QUERIES
    assert all(is_simple_query(f"{name} a") for name in QUERIES)


@pytest.mark.parametrize("exclusion", EXCLUDED)
def test_exclusion_keeps_review(exclusion):
    assert [line for line in EXCLUDED[exclusion] if is_simple_query(line)] == []


@pytest.mark.parametrize(
    "line",
    ["ls", " ls  -la /var/log ", "ps -o pid=,comm=", "grep -E '^a.*(b|c)$' f", "cut -d: -f1 f",
     r"printf '%s\n' %d", "printf '100%%'", "printf -- '-%s' a", "df --output=size", "cat naïve"],
)  # fmt: skip
def test_plain_query_qualifies(line):
    assert is_simple_query(line)


@pytest.mark.parametrize("shell", ["dash", "bash", "zsh"])
@pytest.mark.parametrize(
    ("word", "value"),
    [("'$A * ~ !b `c` ; {d,e}'", "$A * ~ !b `c` ; {d,e}"), ('"* ; \\$A \'"', "* ; $A '"),
     (r"a\ \*\;", "a *;"), ("'=ls'", "=ls"), ("a=b,c%@+:", "a=b,c%@+:")],
)  # fmt: skip
def test_quoted_text_qualifies_and_is_literal_in_real_shells(shell, word, value, tmp_path):
    line = f"printf %s {word}"
    assert is_simple_query(line)
    assert subprocess.check_output([need(shell), "-c", line], cwd=tmp_path, text=True) == value
