"""The log's files: the current one, and the numbered ones that it was rotated into."""

import os

_PREFIX, _SUFFIX = "audit-", ".jsonl"


def current_file(config_dir: str) -> str:
    return os.path.join(config_dir, "audit.jsonl")


def rotated_files(config_dir: str) -> list[str]:
    """Oldest first. A rotated file is never renamed again, so readers need no lock."""
    return [os.path.join(config_dir, name) for _, name in _numbered(config_dir)]


def next_rotated_file(config_dir: str) -> str:
    last = max((number for number, _ in _numbered(config_dir)), default=0)
    return os.path.join(config_dir, f"{_PREFIX}{last + 1:06}{_SUFFIX}")


def is_at(path: str, opened: os.stat_result) -> bool:
    """Whether `path` still names the file that was opened."""
    try:
        return os.path.samestat(os.stat(path), opened)
    except FileNotFoundError:
        return False


def _numbered(config_dir: str) -> list[tuple[int, str]]:
    try:
        names = os.listdir(config_dir)
    except FileNotFoundError:
        return []
    found = (
        (name[len(_PREFIX) : -len(_SUFFIX)], name)
        for name in names
        if name.startswith(_PREFIX) and name.endswith(_SUFFIX)
    )
    return sorted((int(number), name) for number, name in found if number.isdecimal())
