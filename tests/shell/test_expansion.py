"""Tables of words and their fields. Each row must hold for Conn and for the real shell."""

import os

import pytest

from conn.shell.expand import Scope, as_assignment, expand_text, expand_word
from conn.shell.parser import parse
from tests.shell.real_shells import RealShell

# The variables and files are those of real_shells.py. `|` separates fields; HOME is the home path.
BASH = {
    "quote removal": {
        "r''m": "rm", '"r"m': "rm", r"\r\m": "rm", "'' \"\"": "|", r"a\ b": "a b", '$"a b"': "a b",
        r'"\$ \" \\ \a \`"': '$ " \\ \\a `', r"'a\'": "a\\", "a\\\nb": "ab", '"a\\\nb"': "ab",
        "'a\\\nb'": "a\\\nb", r"$'\x72\155\t\'\u00e9'": "rm\t'é", r"$'a\0b'c": "ac",
        r"$'\xc3\xa9\q'": "é\\q", "a#b #c": "a#b", "$ a$ \"$\"": "$|a$|$", "\"$'a'\"": "$'a'",
    },
    "braces": {
        "a{b,c}d": "abd|acd", "{a,b}{1,2}": "a1|a2|b1|b2", "{a,{b,c}d}": "a|bd|cd", "a{,b}": "a|ab",
        "{,a}": "a", "{1..3}": "1|2|3", "{3..1}": "3|2|1",
        "{08..10}": "08|09|10", "{-1..1}": "-1|0|1",
        "{1..9..4}": "1|5|9", "{a..c}": "a|b|c", "{} {a} {a,b": "{}|{a}|{a,b", "{1..a}": "{1..a}",
        r"'{a,b}' {a\,b}": "{a,b}|{a,b}", "{'a b',c}": "a b|c", "{$v,b}": "one|b", "{a},b}": "a}|b",
        "{a,b}*.c": "a.c|b.c", "{~,a}/x": "HOME/x|a/x",
    },
    "tilde": {
        "~": "HOME", "~/a": "HOME/a", "~/'a b'": "HOME/a b",
        r"'~' \~ ''~": "~|~|~", "a~ a/~": "a~|a/~",
        '~"/a"': "~/a", "a=~/b:~/c": "a=HOME/b:HOME/c", "--a=~": "--a=~", "${u:-~}": "HOME",
        '"${u:-~}"': "~", "~root": os.path.expanduser("~root"),
    },
    "parameters": {
        "$v ${v}s $v.x": "one|ones|one.x", "$s": "a|b", '"$s"': "a  b", "x${s}y": "xa|by",
        "$e $u x": "x", '"$e" "$u"': "|", '"$u"/x': "/x", "$l": "i", '"${l[@]}"': "i|j k",
        "${l[@]}": "i|j|k", '"${l[*]}"': "i j k", 'x"${l[@]}"y': "xi|j ky", '"${u[@]}" x': "x",
        "${#v} ${#l[@]}": "3|2", "${u:-a b}": "a|b", '${u:-"a b"}': "a b", "${e:-a} ${e-b}": "a",
        "${v:+a} ${u:+b}": "a", "${u:=a}": "a", "${v:?}": "one", "${u:-${v}}": "one",
        "${f#*.} ${f##*.}": "tar.gz|gz", "${f%.*} ${f%%.*}": "d/x.tar|d/x", "${f%/*}": "d",
        "${f##*/}": "x.tar.gz", "${f%'.*'}": "d/x.tar.gz", "${v/n/m} ${f//./-}": "ome|d/x-tar-gz",
        "${v^^}": "ONE", "'$v' \\$v": "$v|$v", "$g": "a.c|b.c", '"$g"': "*.c",
    },
    "globs": {
        "*.c": "a.c|b.c", "?.c": "a.c|b.c", "[a].c": "a.c", "[!a].c": "b.c", "[^a].c": "b.c",
        "[[:alpha:]].c": "a.c|b.c", "[a-b].c": "a.c|b.c", "*.h": "c d.h", ".h*": ".hidden.c",
        "*/": "d/", "*/*.c": "d/x.c", "d/../a*": "d/../a.c", "./a*": "./a.c", "*.x": "*.x",
        r"'*'.c \*.c": "*.c|*.c", "*'*'*": "q*r", "'c d'*": "c d.h", "@(a|x).c": "a.c",
        "d/!(sub)": "d/x.c", "[ a[": "[|a[", "*.C": "*.C", "*/x.c": "d/x.c",
    },
}  # fmt: skip
ZSH = {
    "{a,}": "a|",
    "$s": "a  b", "$g": "*.c", "$l": "i|j k", '"$l"': "i j k", "$e x": "x", "$#l $#v": "2|3",
    "''~ $e~/a": "HOME|HOME/a", "**/*.c": "a.c|b.c|d/sub/y.c|d/x.c", "{a,b}{1..2}": "a1|a2|b1|b2",
    "HEAD^ HEAD~2": "HEAD^|HEAD~2", "${f%.*}": "d/x.tar", '"$v:/a"': "one:/a", "a=b": "a=b",
}  # fmt: skip
FISH = {
    "{a,}": "a|",
    r"'a\'b\\c\d'": "a'b\\c\\d", r'"\$v \a"': "$v \\a", r"a\tb": "a\tb", "$s": "a  b", "$g": "*.c",
    "$l": "i|j k", '"$l"': "i j k", "x$u y": "y", '"$u"': "", "$e": "", "{$v}s": "ones",
    "{a,b}{1,2}": "a1|b1|a2|b2", "{1..3} {} @{u}": "{1..3}|{}|@{u}", "[ab].c": "[ab].c",
    "~/a a=~": "HOME/a|a=~", "`a`": "`a`", "*.c": "a.c|b.c", "a!b": "a!b",
}  # fmt: skip
TABLES = {f"bash {name}": table for name, table in BASH.items()} | {"zsh": ZSH, "fish": FISH}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("reader", ["conn", "real shell"])
def test_table(name, reader, tmp_path, home):
    shell, table = RealShell(name.split()[0], tmp_path), TABLES[name]
    lines = [f"p {words}" for words in table]
    results = map(shell.foreseen, lines) if reader == "conn" else shell.run(lines)
    fields = ["|".join(arguments[1:]).replace(str(home), "HOME") for (arguments,) in results]
    assert dict(zip(table, fields, strict=True)) == table


def word(text, syntax="bash"):
    return parse(f"p {text}", syntax=syntax).commands[0].words[1]


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        *(("bash", text) for text in [
            "$unknown", "$(a)", "`a`", "<(a)", "$((1))", "$?", "${!v}", "${l[1]}", "${v:1}",
            "${v@Q}", "${u:?}", "~no-such-user", "~+2", "$v{a,b}", "${u:-{a}{1,2}", "$s$",
            "~:a=$v",
        ]),
        *(("zsh", text) for text in [
            "$f:h", "${f:h}", "$l[1]", "^a.c", "*.c~a.c", "~:t", "{a,b}$l", "{$v..3}",
        ]),
        *(("fish", text) for text in ["(a)", "$l[1]", "x$l", "%self"]),
    ],
)  # fmt: skip
def test_what_is_not_modelled_is_unknown(syntax, text, tmp_path):
    assert set(RealShell(syntax, tmp_path).fields([word(text, syntax)])) == {None}


def test_an_unknown_field_keeps_its_known_start():
    (field,) = expand_word(word('/srv/"$x"/a'), Scope({}.get))
    assert (field.value, field.prefix) == (None, "/srv/")


def test_what_is_shown_holds_no_value_of_a_variable():
    (field,) = expand_word(word('"$KEY"/a'), Scope({"KEY": ["secret"]}.get))
    assert (field.value, field.shown) == ("secret/a", '"$KEY"/a')


def test_a_changed_ifs_is_not_guessed():
    fields = expand_word(word("$a"), Scope({"a": ["x:y"], "IFS": [":"]}.get))
    assert [field.value for field in fields] == [None]


def test_a_remote_user_is_not_looked_up_here():
    assert expand_word(word("~root"), Scope({}.get, local=False))[0].value is None


def test_an_assigned_value_is_neither_split_nor_globbed():
    assignment = as_assignment(word("A=~/$s*{a,b}"))
    field = expand_text(assignment.value, Scope({"s": ["x  y"], "HOME": ["/h"]}.get))
    assert (assignment.name, field.value, field.pattern) == ("A", "/h/x  y*{a,b}", None)
