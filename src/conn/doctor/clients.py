"""Whether each installed client would start this Conn, with this configuration."""

import os
import shutil
from collections.abc import Iterator

from conn.agents.clients import CLIENTS, AgentClient
from conn.agents.entries import Entry, HookEntry, ServerEntry
from conn.agents.settings import SetupError, shorten
from conn.agents.setup import conn_program, split_config_dir
from conn.doctor.finding import Finding, conn_command


def clients(config_dir: str) -> Iterator[Finding]:
    installed = [client for client in CLIENTS.values() if client.is_installed()]
    if not installed:
        text = f"none is installed of {', '.join(CLIENTS)}"
        yield Finding("note", text, "give any MCP client the command `conn mcp`")
    for client in installed:
        try:
            findings = _registration(client, config_dir)
        except SetupError as error:
            fix = f"mend that, then run: {conn_command(f'setup {client.name}', config_dir)}"
            findings = [Finding("problem", str(error), fix)]
        for finding in findings:
            yield finding._replace(text=f"{client.title}: {finding.text}")


def _registration(client: AgentClient, config_dir: str) -> list[Finding]:
    set_up = conn_command(f"setup {client.name} --hook", config_dir)
    server, hook = ServerEntry(client), HookEntry(client)
    if not (server.command() or hook.command()):
        return [Finding("note", "not connected", set_up)]
    findings = []
    entries: dict[Entry, str] = {
        server: "it has no MCP server, so it cannot use your terminal",
        hook: "its own shell tool is not guarded",
    }
    for entry, when_missing in entries.items():
        if command := entry.command():
            findings.append(_entry(client, entry, command, config_dir))
        else:
            findings.append(Finding("note", when_missing, set_up))
    return findings


def _entry(client: AgentClient, entry: Entry, command: list[str], config_dir: str) -> Finding:
    mend = conn_command(f"setup {client.name}", config_dir)
    program = shutil.which(os.path.expanduser(command[0]))
    if not program:
        text = f"the {entry.what} starts {shorten(command[0])}, which is not a program"
        return Finding("problem", text, mend)
    if switch := entry.switched_off():
        text = f"the {entry.what} is switched off by {switch}"
        return Finding("problem", text, f"take that out of {shorten(entry.file.path)}")
    if (used := split_config_dir(command)[1]) != config_dir:
        text = f"the {entry.what} uses {shorten(used)}, not {shorten(config_dir)}"
        return Finding("problem", text, mend)
    if not os.path.samefile(program, conn_program()):
        return Finding("note", f"the {entry.what} starts another Conn, {shorten(program)}", mend)
    return Finding("ok", f"{entry.what} in {shorten(entry.file.path)}")
