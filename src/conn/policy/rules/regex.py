"""Regular expressions in Rust's syntax, which match in linear time."""

import unicodedata
from collections.abc import Callable


class RegexError(Exception):
    """The text is not a regular expression."""


def _composed(text: str) -> str:
    """An accent may be saved as part of its letter or apart from it; both must match."""
    return unicodedata.normalize("NFC", text)


class Regex:
    """Compiled at first use: a line meets few of a policy's rules, and the engine loads slowly."""

    __slots__ = ("_matches", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self._matches: Callable[[str], bool] | None = None

    def __repr__(self) -> str:
        return f"Regex({self.text!r})"

    def search(self, subject: str) -> bool:
        """Whether the expression matches anywhere in `subject`."""
        if not subject.isascii():
            # A file name may hold a lone surrogate, with which the engine never matches.
            subject = _composed(subject.encode(errors="replace").decode())
        return (self._matches or self.compile())(subject)

    def compile(self) -> Callable[[str], bool]:
        from conn.policy.rules.regex_engine import SchemaError, SchemaValidator

        schema = {"type": "str", "pattern": _composed(self.text), "regex_engine": "rust-regex"}
        try:
            self._matches = SchemaValidator(schema).isinstance_python
        except SchemaError as error:
            cause = str(error).splitlines()[-1].strip()
            raise RegexError(cause.removeprefix("SchemaError: ").removeprefix("error: ")) from None
        return self._matches
