"""The operators of `${name...}` that reshape a known value."""

from conn.shell.globs import matcher, unescape
from conn.shell.quoting import is_glob

_MAX_TRIMMED = 512


def reshaped(value: str, operator: str, pattern: str) -> str | None:
    """`value` under the operator and its operand, or None when that is not modelled."""
    if operator in ("#", "##", "%", "%%"):
        return _trimmed(value, operator, pattern)
    if operator in ("^^", ",,") and not pattern and value.isascii():
        return value.upper() if operator == "^^" else value.lower()
    if operator in ("/", "//") and not is_glob(pattern) and not set(pattern) & set("\\&~#%"):
        old, _, new = pattern.partition("/")
        if old and len(new) <= _MAX_TRIMMED >= len(value):
            return value.replace(old, new, 1 if operator == "/" else -1)
    return None


def _trimmed(value: str, operator: str, pattern: str) -> str | None:
    from_start = operator[0] == "#"
    if not is_glob(pattern):
        affix = unescape(pattern)
        return value.removeprefix(affix) if from_start else value.removesuffix(affix)
    if len(value) > _MAX_TRIMMED or pattern.count("*") > 2 or "(" in pattern:
        return None
    matches = matcher(pattern, hidden=True)
    if matches is None:
        return None
    lengths = range(len(value) + 1)
    for length in reversed(lengths) if len(operator) == 2 else lengths:
        cut = length if from_start else len(value) - length
        affix, rest = (value[:cut], value[cut:]) if from_start else (value[cut:], value[:cut])
        if matches(affix) if affix else not pattern.strip("*"):
            return rest
    return value
