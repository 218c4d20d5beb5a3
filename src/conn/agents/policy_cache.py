"""The loaded policy, kept between hook calls: reading the YAML takes longer than all the rest.

The copy lies in the configuration directory, which agents may not change. It is used only while
the policy's bytes, the packs and the loader are those that it was made from.
"""

import contextlib
import marshal
import os
import sys
from typing import Any

import conn.policy.rules
from conn.paths import policy_file
from conn.policy.rules.load import parse_policy, policy_in, read_policy
from conn.policy.rules.model import Policy, Rule
from conn.policy.rules.regex import Regex

CACHE_NAME = "policy.cache"


def cached_policy(config_dir: str) -> Policy:
    """What `policy_in` gives, and its errors."""
    path, cache = policy_file(config_dir), os.path.join(config_dir, CACHE_NAME)
    content = read_policy(path) if os.path.lexists(path) else None
    key = (path, content, sys.version, _installed_files())
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError), open(cache, "rb") as file:
        made_from, plain = marshal.loads(file.read())
        if made_from == key:
            return _restored(*plain)
    policy = policy_in(config_dir) if content is None else parse_policy(content, path)
    _save(cache, marshal.dumps((key, _plain(policy))))
    return policy


def _installed_files() -> list[tuple[str, int, int]]:
    package = conn.policy.rules.__path__[0]
    return sorted(
        (entry.path, entry.stat().st_size, entry.stat().st_ctime_ns)
        for folder in (package, os.path.join(package, "packs"))
        for entry in os.scandir(folder)
        if entry.is_file()
    )


def _plain(policy: Policy) -> tuple[Any, ...]:
    """A rule's fields are never lists, so a list stands for a regex."""
    rules = [[[f.text] if isinstance(f, Regex) else f for f in rule] for rule in policy.rules]
    switches = {name: getattr(policy, name) for name in Policy.__init__.__kwdefaults__ or ()}
    return policy.path, rules, policy.protected_sources, switches


def _restored(
    path: str, rules: list[list[Any]], protected: dict[str, str], switches: dict[str, Any]
) -> Policy:
    made = (Rule._make([Regex(*f) if type(f) is list else f for f in rule]) for rule in rules)
    return Policy(path, tuple(made), protected, **switches)


def _save(cache: str, data: bytes) -> None:
    """Hooks run side by side, so the file is replaced whole. Without it they are only slower."""
    draft = f"{cache}.{os.getpid()}"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(data)
        os.replace(draft, cache)
    except OSError:
        with contextlib.suppress(OSError):
            os.unlink(draft)
