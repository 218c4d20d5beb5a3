"""Preferences that change no verdict, from the optional `settings.yaml`."""

import os
import re
from typing import Any, NamedTuple

from conn.paths import settings_file
from conn.policy.rules.document import Value, compose
from conn.policy.rules.load import read_policy
from conn.undo.answers import Limits

_NUMBER = r"(\d{1,15}(?:\.\d+)?)"


class Settings(NamedTuple):
    # Whether agents' lines go into the shell's history.
    agent_history: bool = False
    undo: Limits = Limits()


def load_settings(config_dir: str) -> Settings:
    """Raises `PolicyError`, with the file, the line and the cause."""
    path = settings_file(config_dir)
    if not os.path.lexists(path):
        return Settings()
    root = Value(path, "settings", compose(read_policy(path), path))
    return Settings(**_fields(root, "the settings", agent_history=Value.switch, undo=_limits))


def _limits(value: Value) -> Limits:
    sizes = dict.fromkeys(("max_file_size", "max_total_size", "min_free_space"), _size)
    return Limits(**_fields(value, "'undo'", enabled=Value.switch, keep_days=_days, **sizes))


def _fields(value: Value, what: str, **readers: Any) -> dict[str, Any]:
    fields = value.fields(readers, what) if value.node[1] else {}
    return {key: readers[key](field) for key, field in fields.items()}


def _size(value: Value) -> int:
    found = re.fullmatch(rf"{_NUMBER}\s*(?:([kmgt])(i?)b?|b)", value.text().strip().lower())
    if not found and value.text().strip() != "0":
        value.fail(f"'{value.name}' must be a size such as 10 MB or 2 GiB, not '{value.text()}'")
    number, prefix, binary = found.groups("") if found else ("0", "", "")
    return int(float(number) * (1024 if binary else 1000) ** " kmgt".index(prefix or " "))


def _days(value: Value) -> float:
    found = re.fullmatch(rf"{_NUMBER}\s*(?:d|days?)?", value.text().strip().lower())
    if not found:
        value.fail(f"'{value.name}' must be a number of days, not '{value.text()}'")
    return float(found[1])
