"""Seeded lines for property tests. None names a program, a builtin or a path outside its folder."""

_SHARED = [
    *[" "] * 12, *["p ", "; p ", "x", "y", "a.c"] * 2, "'", '"', "'x y'", '"x y"', "''", '""', "\\",
    "\\\n", "\n", "\t", ";", "&&", "||", "|", "&", "#",
    " #", "(", ")", "{", "}", ",", "{x,y}", "{}",
    "{x}", "[", "]", "[ab]", "*", "*.c", "?", "~", " ~/", "=", "x=", "-", ":", "!", "^", "%", "@",
    "+", "2", "$", "$v", "$s", "$e", "$u", "$g", "$f", "$l", '"$v"', '"$l"', "$(", "$(p z)", "é",
    "<a.c", "2>&1", " <", "\\'", '\\"', "\\\\", "\\n",
]  # fmt: skip
_BOURNE = [
    "`", "`p z`", "\\`", "${v}", "${u:-", "${v:+", "${f#", "${f%", "${f/", "${", "}", "}", '"${u:-',
    '}"', "${l[@]}", '"${l[@]}"', "${#v}", "$'", "$'\\x41'",
    '$"', "$((", "))", "((", "$[", "{1..3}",
    "..", "{ ", "; }", "! ", "time ", "[[ ", " ]]", " == ", " =~ ", "<(", "<<<", "<<E\n", "<<'E'\n",
    "\nE\n", "\nE", "if p; then ", "; fi", "case x in ", "x) ", ";; esac", "|&", "@(", ">&-",
]  # fmt: skip
PIECES = {
    "bash": _SHARED + _BOURNE,
    "zsh": [
        *_SHARED, *_BOURNE,
        "noglob ", "nocorrect ", "=(", "(.)", "(e:p z:)",
        "${(e)v}", "$=s", "$~g", "$f:h", ":t", "&!",
        "&|", "$l[1]", "<1-2>", " always ", "repeat 1 ", "$#l", "$+v", "${v:u}",
    ],
    "fish": [
        *_SHARED,
        "(p z)", "; and ", "; or ", "not ", "begin; ", "; end", "if p; ", "; else; ", "$l[1]",
        "{$v}", "$$v", "\\x41", "&|", "2>|", "%self", "`", "time ", "switch x; case ", "{ x, y }",
    ],
}  # fmt: skip


def soup(random, syntax):
    """A few pieces of syntax in any order: mostly invalid, and otherwise odd."""
    pieces = random.choices(PIECES[syntax], k=random.randint(1, 9))
    return random.choice(["p ", "p ", "p ", ""]) + "".join(pieces)


def program(random, depth=3):
    """A valid line of bash."""

    def inner():
        return program(random, depth - 1)

    def word():
        plain = ["x", "-rf", "'a b'", '"$v w"', "a\\ b", "*.c", "{x,y}", "${f%.*}", "x#y", "done"]
        nested = ["$( {})", '"a $( {})"', "<( {})", "${{u:-$( {})}}", "$((1+$( {})))"]
        if depth and random.random() < 0.15:
            return random.choice(nested).format(inner())
        return "".join(random.choices(plain, k=random.randint(1, 2)))

    def simple():
        forms = ["{}", "{}", "{}", "\\\n {}", ">{}", "2>&1", "&>>{}", "<<<{}", "3< {}"]
        rest = [random.choice(forms).format(word()) for _ in range(random.randint(0, 3))]
        return " ".join([random.choice(["p", "A=1 p", ">f p", "\\p"]), *rest])

    if not depth:
        return simple()
    form = random.choice(
        ["S", "S", "S | S", "S && S || S", "! S", "B; B", "B\nB", "S & B", "S # it's (\nB", "( B )",
         "{ B; } >W", "if B; then B; elif B; then B; else B; fi", "while B; do B; done <W",
         "until B\ndo B\ndone", "for i in W W; do B; done", "case W in x|y) B;; (*) B;& esac",
         "g() { B; }", "function g { B; }", "[[ -f W && W == x ]]", "(( i++ ))", "A=(W W)",
         "{ p <<E\nit's $(p z)\nE\n}", "{ p <<'E' | p\n$(p z\nE\n}"]
    )  # fmt: skip
    makers = {"S": simple, "B": inner, "W": word}
    return "".join(makers[letter]() if letter in makers else letter for letter in form)
