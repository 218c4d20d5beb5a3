"""Preferences that change no verdict, from the optional `settings.yaml`."""

import os
from typing import NamedTuple

from conn.policy.rules.document import Value, compose
from conn.policy.rules.load import read_policy


class Settings(NamedTuple):
    # Whether agents' lines go into the shell's history.
    agent_history: bool = False


def settings_file(config_dir: str) -> str:
    return os.path.join(config_dir, "settings.yaml")


def load_settings(config_dir: str) -> Settings:
    """Raises `PolicyError`, with the file, the line and the cause."""
    path = settings_file(config_dir)
    if not os.path.lexists(path):
        return Settings()
    root = Value(path, "settings", compose(read_policy(path), path))
    fields = root.fields(Settings._fields, "the settings") if root.node[1] else {}
    return Settings(**{key: value.switch() for key, value in fields.items()})
