"""Which lines need a subshell, and which ask because they would end the person's shell."""

import pytest

ENDS = "confirm: end the shell"
FUNCTIONS = {
    "die": "die () { echo no; exit 1; }",
    "strict": "strict () { set -eu; }",
    "apart": "apart () ( set -e; make )",
    "tidy": "tidy () { trap 'echo stop' INT; make; }",
    "careful": 'careful () { if [ "${-#*e}" != "$-" ]; then set +e; careful "$@"; set -e; fi; }',
}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("test -f x || exit 1", "exit"),
        ("if true; then builtin exit; fi", "exit"),
        ("{ logout; }", "logout"),
        ("set -e; make", "set -e"),
        ("set -xuo pipefail\nmake", "set -u"),
        ("set -o errexit", "set -e"),
        ("shopt -so nounset", "set -u"),
        ("setopt ERR_EXIT", "set -e"),
        ("unsetopt unset", "set -u"),
        ("set -n", "set -o noexec"),
        ("exec > log", "exec"),
        ("command exec make", "exec"),
        ("trap 'echo bye' EXIT", "trap"),
        ("trap '' INT", "trap"),
        ("ulimit -n 64", "ulimit"),
        ("TMOUT=5", "TMOUT"),
        ("unset PROMPT_COMMAND", "PROMPT_COMMAND"),
        ("eval 'make || exit'", "exit"),
        ("make || die", "exit"),
        ("strict", "set -e"),
        ("f() { exit; }; f", "exit"),
        ("make; bye-bye", "exit"),
        ("make ;; exit", "exit"),
    ],
)
def test_what_needs_a_subshell(shared, line, cause):
    shell = shared.live(functions=FUNCTIONS, aliases={"bye-bye": "exit"})
    assert shared.judge(line, shell=shell).handling.subshell == cause


@pytest.mark.parametrize(
    "line",
    [
        "echo exit; echo 'set -e'",
        "(set -e; make || exit)",
        "x=$(exit 1)",
        "bash -c 'set -e; exec make'",
        "docker exec api ls",
        "find . -exec ls {} +",
        "ssh web 'exit 1'",
        "set +e",
        "set -- -e",
        "set -o pipefail",
        "trap",
        "trap - EXIT",
        "ulimit -n",
        "f() { exit; }",
        "apart",
        "tidy",
        "careful",
    ],
)
def test_what_keeps_its_variables(shared, line):
    assert shared.judge(line, shell=shared.live(functions=FUNCTIONS)).handling.subshell is None


@pytest.mark.parametrize("look_inside", [True, False])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("set -euo pipefail\nexport A=1", None),
        ("A=1\ntest -f x || exit 1", "exit"),
        ("trap 'echo bye' EXIT", "trap"),
        ("set -eu\necho $NOT_SET", "set -u"),
        ("set -eu\nf() { test -t 1 || echo $NOT_SET; }\nf", None),
        ("set -e\nPORT=$((8000 + 1))", None),
        ("set -e\nif then fi (", "set -e"),
        ("  set -u -o errexit\nif true; then", "set -e"),
    ],
)
def test_a_sourced_file_is_read_under_any_policy(place, look_inside, text, cause):
    place.write("env.sh", text)
    judgement = place.judge("source env.sh", f"look_inside: {look_inside}", shell=place.live())
    assert (judgement.handling.subshell, judgement.handling.watched) == (cause, True)


def test_a_subshell_changes_no_verdict(shared):
    assert shared.says("set -e; grep -q x nofile") == "allow"
    assert shared.says("exec rm -r exports") == "confirm: recursive delete"


@pytest.mark.parametrize("line", ["exit", " exit 3 ", "logout", "kill -9 $$", "suspend"])
def test_ending_the_shell_asks_only_at_the_persons_prompt(shared, plain, line):
    assert shared.says(line, plain) == ENDS
    assert shared.judge(line, plain).handling.subshell is None
    assert shared.says(line, plain, at_prompt=False) == "allow"
    assert shared.says(line, plain, verified=False) == "allow"


def test_an_allow_rule_lifts_a_bare_exit(shared):
    assert shared.says("exit", "allow: [{command: exit}]") == "allow"


@pytest.mark.parametrize("syntax", ["bash", "zsh"])
@pytest.mark.parametrize(
    ("line", "expands"),
    [
        ("""python3 -c "print('Done!')" """, False),
        ('git commit -m "feat!: new API!!"', False),
        ("echo $((!x))", False),
        ("echo a # wow!really", False),
        ("!!", True),
        ("ls !$", True),
        ("^a^b", True),
    ],
)
def test_a_bang_in_a_string_is_plain_text(shared, syntax, line, expands):
    judgement = shared.judge(line, syntax=syntax)
    assert judgement.handling.expands_history == expands
    assert judgement.verdict == ("confirm" if expands else "allow")


def test_a_far_shell_still_expands_a_bang_in_a_string(shared):
    assert shared.says('echo "a!b"', verified=False) == "confirm: opaque: history expansion"
