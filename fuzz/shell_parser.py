"""Fuzz everything that reads an agent's text. Only `ParseError` may come out; nothing is run."""

import sys

import atheris  # type: ignore[import-untyped]

with atheris.instrument_imports(include=["conn"]):
    from conn.policy.queries import is_simple_query
    from conn.shell import fish, globs, nodes  # noqa: F401 - fish is otherwise loaded too late
    from conn.shell.errors import ParseError
    from conn.shell.expand import Scope, as_assignment, expand_text, expand_word
    from conn.shell.history import has_history_expansion
    from conn.shell.parser import parse
    from conn.tools.languages import sql

SYNTAXES: tuple[nodes.Syntax, ...] = ("bash", "zsh", "fish")
VARIABLES = {"a": ["x y"], "b": [""], "c": [], "d": ["*", "[é"], "@": ["1"], "HOME": ["/h"]}
# Bytes above ASCII stand for these, so that mutation reaches the grammar at once.
TOKENS = [
    "if ", "; then ", "; else ", "; fi", "while ", "for a in ", "; do ", "; done", "case a in ",
    ";; esac", "function ", "coproc ", "time ", "[[ ", " ]]", " =~ ", "$(", "$((", "))", "${a",
    "${d[@]", ":-", "$a", "$d", "$'\\", "<<E\n", "<<-'E'\n", "\nE\n", "\\\n", "<(", "a=(", "{1..",
    "{ ", "; }", "export a=", "noglob ", "begin; ", "; end", "; and ", "switch a; case ", "é", "²",
    "@(", "[[:alpha:]", "~/", "printf ", "delete from a where ", "do $$", "/*", "*/",
]  # fmt: skip


def expand_everything(tree: nodes.Command, scope: Scope) -> None:
    for node in nodes.walk(tree):
        for substitution in nodes.substitutions(node):
            expand_everything(substitution.body, scope)
        if not isinstance(node, nodes.Simple):
            continue
        targets = [r.here.body if r.here else r.target for r in node.redirects]
        for word in [*node.words, *targets, *(a.value for a in node.assignments)]:
            as_assignment(word)
            expand_text(word, scope)
            for field in expand_word(word, scope):
                # No rule's regex would match a lone surrogate.
                (field.value or "").encode()
                if field.pattern and (matches := globs.matcher(field.pattern, hidden=False)):
                    matches("a" * 40)


def read(data: bytes) -> None:
    line = "".join(chr(byte) if byte < 128 else TOKENS[byte % len(TOKENS)] for byte in data)
    sql.statements(line)
    if is_simple_query(line):
        (query,) = parse(line).commands
        assert isinstance(query, nodes.Simple)
        assert not query.assignments and not query.redirects
        assert all(word.literal is not None for word in query.words)
        assert not has_history_expansion(line)
    for syntax in SYNTAXES:
        has_history_expansion(line, syntax)
        try:
            tree = parse(line, syntax=syntax)
        except ParseError:
            continue
        expand_everything(tree, Scope(VARIABLES.get, syntax))


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-timeout=5", "-max_len=256", *sys.argv[1:]], read)
    atheris.Fuzz()
