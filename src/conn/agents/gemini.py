"""When Gemini CLI must not be answered with "ask", although it has a prompt."""

import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import psutil

from conn.agents.clients import CLIENTS

# Headless it would wait for ever. The other two name files that may hold deny rules.
_OPTIONS = ("-p", "--prompt", "--policy", "--admin-policy")
_ADMIN_POLICIES = ("/etc/gemini-cli/policies", "/Library/Application Support/GeminiCli/policies")
# Settings may hold comments, so they are searched as text.
_LIMITING_SETTING = (
    r'"(policyPaths|adminPolicyPaths|core)"\s*:\s*\[\s*"'
    r'|"exclude"\s*:\s*\[[^]]*"(run_shell_command|ShellTool|\*)'
)


def may_ask(project: str) -> bool:
    return not (_started_with(_OPTIONS) or own_denials(project))


def own_denials(project: str | None = None) -> str | None:
    """A file in which Gemini CLI may be told to deny a command. A hook's "ask" would lift that."""
    own = Path(CLIENTS["gemini"].settings_folder())
    folders = [own, *([Path(project, ".gemini")] if project else [])]
    settings = (folder / "settings.json" for folder in folders)
    found = next(filter(_limits_tools, settings), None)
    found = found or next(filter(_denies_the_shell, _policy_files(folders)), None)
    return str(found) if found else None


def _policy_files(folders: list[Path]) -> Iterator[Path]:
    for folder in folders:
        yield from folder.glob("policies/*.toml")
        yield from folder.glob("extensions/*/policies/*.toml")
    for admin in _ADMIN_POLICIES:
        yield from Path(admin).glob("*.toml")


def _limits_tools(settings: Path) -> bool:
    try:
        return bool(re.search(_LIMITING_SETTING, settings.read_text(errors="replace")))
    except OSError as error:
        return not isinstance(error, FileNotFoundError)


def _denies_the_shell(policy: Path) -> bool:
    """True too for a file that cannot be read."""
    try:
        return any(
            rule.get("decision") == "deny"
            and "mcpName" not in rule
            and re.search(r"run_shell_command|(^|')\*", str(rule.get("toolName", "*")))
            for rule in tomllib.loads(policy.read_text("utf-8-sig")).get("rule", ())
        )
    except (OSError, ValueError, AttributeError, TypeError):
        return True


def _started_with(options: tuple[str, ...]) -> bool:
    """Whether the Gemini CLI that started this hook, perhaps through a shell, has one of them."""
    for parent in psutil.Process().parents()[:2]:
        words = parent.as_dict(["cmdline"])["cmdline"] or []
        if "gemini" in (os.path.basename(word).removesuffix(".js") for word in words):
            return any(word.partition("=")[0] in options for word in words)
    return False
