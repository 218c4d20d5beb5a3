"""The agent clients that Conn sets up: where each keeps its settings, and in what shape."""

import os
import shutil
from collections.abc import Mapping
from typing import NamedTuple

# Longer than the hook's own deadline: most clients run the command when a hook times out.
HOOK_SECONDS = 30


class AgentClient(NamedTuple):
    name: str
    title: str
    # The settings folder, and the variable that moves it with what is added to its value.
    folder: str
    moved_by: tuple[str, str] | None
    servers_file: str
    hooks_file: str
    # The client's own commands, without the program's name. The server's command follows `add`.
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    servers_key: str = "mcpServers"
    # Fields that a server's entry needs besides `command` and `args`.
    server_fields: Mapping[str, object] = {}
    # Fields that each file needs even when it lists nothing.
    servers_skeleton: Mapping[str, object] = {}
    hooks_skeleton: Mapping[str, object] = {}
    # A hook's entry: the field that holds its command, and the others.
    hook_command: str = "command"
    hook_fields: Mapping[str, object] = {"type": "command", "timeout": HOOK_SECONDS}
    # Whether hooks are listed in groups that name a tool.
    grouped: bool = True
    hook_note: str | None = None
    # The oldest version in which the hook works in full, and what goes wrong before it.
    oldest: tuple[tuple[int, ...], str] | None = None

    def settings_folder(self) -> str:
        return self._moved_folder() or os.path.expanduser(self.folder)

    def servers_path(self) -> str:
        # Claude Code keeps this file beside its usual folder, but inside a moved one.
        if self.servers_file.startswith("~/") and not self._moved_folder():
            return os.path.expanduser(self.servers_file)
        return os.path.join(self.settings_folder(), os.path.basename(self.servers_file))

    def hooks_path(self) -> str:
        return os.path.join(self.settings_folder(), self.hooks_file)

    def program(self) -> str | None:
        return shutil.which(self.name)

    def is_installed(self) -> bool:
        return bool(self.program()) or os.path.isdir(self.settings_folder())

    def _moved_folder(self) -> str | None:
        if self.moved_by and (value := os.environ.get(self.moved_by[0])):
            return os.path.abspath(os.path.join(value, self.moved_by[1]))
        return None


_CLIENTS = (
    AgentClient(
        "claude",
        "Claude Code",
        folder="~/.claude",
        moved_by=("CLAUDE_CONFIG_DIR", ""),
        servers_file="~/.claude.json",
        hooks_file="settings.json",
        add=("mcp", "add", "-s", "user", "conn", "--"),
        remove=("mcp", "remove", "-s", "user", "conn"),
        server_fields={"type": "stdio"},
        oldest=((2, 1, 211), "auto mode can run a line that needs approval without asking"),
    ),
    AgentClient(
        "codex",
        "Codex",
        folder="~/.codex",
        moved_by=("CODEX_HOME", ""),
        servers_file="config.toml",
        hooks_file="hooks.json",
        add=("mcp", "add", "conn", "--"),
        remove=("mcp", "remove", "conn"),
        servers_key="mcp_servers",
        hook_note="Codex skips a new or changed hook until you trust it: type /hooks in Codex.",
        oldest=((0, 124, 0), "hooks are experimental and off by default"),
    ),
    AgentClient(
        "gemini",
        "Gemini CLI",
        folder="~/.gemini",
        moved_by=("GEMINI_CLI_HOME", ".gemini"),
        servers_file="settings.json",
        hooks_file="settings.json",
        add=("mcp", "add", "-s", "user", "conn"),
        remove=("mcp", "remove", "-s", "user", "conn"),
        hook_fields={"type": "command", "name": "conn", "timeout": HOOK_SECONDS * 1000},
        oldest=((0, 36, 0), "a hook cannot make it ask about a line that needs approval"),
    ),
    AgentClient(
        "cursor",
        "Cursor",
        folder="~/.cursor",
        moved_by=None,
        servers_file="mcp.json",
        hooks_file="hooks.json",
        servers_skeleton={"mcpServers": {}},
        hooks_skeleton={"version": 1, "hooks": {}},
        hook_fields={"timeout": HOOK_SECONDS, "failClosed": True},
        grouped=False,
    ),
    AgentClient(
        "copilot",
        "Copilot CLI",
        folder="~/.copilot",
        moved_by=("COPILOT_HOME", ""),
        servers_file="mcp-config.json",
        hooks_file="hooks/conn.json",
        add=("mcp", "add", "conn", "--"),
        remove=("mcp", "remove", "conn"),
        server_fields={"type": "local", "tools": ["*"]},
        servers_skeleton={"mcpServers": {}},
        hooks_skeleton={"version": 1, "hooks": {}},
        hook_command="bash",
        hook_fields={"type": "command", "timeoutSec": HOOK_SECONDS},
        oldest=((1, 0, 4), "a hook cannot make it ask about a line that needs approval"),
        grouped=False,
    ),
)
CLIENTS = {client.name: client for client in _CLIENTS}
