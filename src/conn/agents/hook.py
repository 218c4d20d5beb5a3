"""Judging a line from an agent's own shell tool, which never passes through a session."""

import os

from conn.agents.dialects import DIALECTS, Call, Event
from conn.agents.policy_cache import cached_policy
from conn.analysis.context import Context
from conn.audit.log import AuditLog
from conn.library import script_context
from conn.policy.judge import judge
from conn.policy.rules.load import PolicyError
from conn.policy.rules.model import Policy
from conn.policy.verdict import Judgement, Target
from conn.text import visible

TARGETS_SHOWN = 5
ASK_ELSEWHERE = (
    "This tool cannot ask the user, so the command did not run. Run it with the terminal_run tool "
    "of the conn MCP server, where the user can approve it, or ask the user to run it."
)
NAME_THE_FOLDER = (
    "Conn did not run this command, because this tool does not say in which folder it runs, and a "
    "file that it names by a relative path was not found. Send it again with the folder first, as "
    "in `cd /absolute/folder && COMMAND`, or with absolute paths."
)


def answer(client: str, call: Call, config_dir: str) -> Event | None:
    """Judge the call, record it, and return what the client is to be told, if anything."""
    dialect, audit, actor = DIALECTS[client], AuditLog(config_dir), f"agent:{client}"
    try:
        policy = cached_policy(config_dir)
    except PolicyError as error:
        audit.write(None, actor, "policy_load_failed", error=str(error), cmd=call.line)
        raise
    context = script_context(call.cwd, config_dir)._replace(guessed_cwd=not dialect.tells_folder)
    judgement = judge(call.line, policy, context)
    if judgement.verdict == "allow":
        outcome, reply = "passed", dialect.passing
    elif context.guessed_cwd and _allowed_there(call.line, policy, context):
        outcome, reply = "denied", dialect.answer("deny", NAME_THE_FOLDER)
    elif judgement.verdict == "deny":
        outcome, reply = "denied", dialect.answer("deny", _denial(judgement))
    elif dialect.can_ask and not _started_with(client, dialect.headless):
        from conn.policy.facts import with_facts

        outcome, reply = "asked", dialect.answer("ask", _question(with_facts(judgement, context)))
    else:
        outcome, reply = "denied", dialect.answer("deny", f"{_question(judgement)} {ASK_ELSEWHERE}")
    audit.write(
        None,
        actor,
        "hook",
        cmd=call.line,
        cwd=call.cwd,
        verdict=judgement.verdict,
        label=judgement.label,
        outcome=outcome,
    )
    return reply


def _allowed_there(line: str, policy: Policy, context: Context) -> bool:
    """Whether the doubt about the folder is all that stops the line."""
    return judge(line, policy, context._replace(guessed_cwd=False)).verdict == "allow"


def _started_with(client: str, options: tuple[str, ...]) -> bool:
    """Whether the client that started this hook, perhaps through a shell, has one of them."""
    if not options:
        return False
    import psutil

    for parent in psutil.Process().parents()[:2]:
        words = parent.as_dict(["cmdline"])["cmdline"] or []
        if client in (os.path.basename(word).removesuffix(".js") for word in words):
            return any(word.partition("=")[0] in options for word in words)
    return False


def _denial(judgement: Judgement) -> str:
    reason = judgement.reason or ""
    label = "" if f"{judgement.label}" in reason else f" ({judgement.label})"
    return visible(f"Conn denied this command{label}. {reason}".strip())


def _question(judgement: Judgement) -> str:
    targets = [
        target
        for segment in judgement.segments
        if segment.verdict != "allow"
        for target in segment.targets
    ]
    shown = [_target(target) for target in targets[:TARGETS_SHOWN]]
    if len(targets) > TARGETS_SHOWN:
        shown.append(f"and {len(targets) - TARGETS_SHOWN} more")
    listed = f" Targets: {'; '.join(shown)}." if shown else ""
    return visible(f"Conn needs approval: {judgement.label}.{listed}")


def _target(target: Target) -> str:
    count = f"{target.entries:,}{'+' if target.entries_capped else ''}" if target.entries else None
    facts = [
        "does not exist" if target.exists is False else None,
        "git repository" if target.git_repo else None,
        count and f"{count} {'entry' if count == '1' else 'entries'}",
        *target.losses,
    ]
    known = ", ".join(fact for fact in facts if fact)
    # The agent may be shown this text too, so it holds no variable's value.
    return f"{target.public_path} ({known})" if known else target.public_path
