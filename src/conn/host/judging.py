"""Judging a line for this session, off the relay's loop and with a deadline."""

import asyncio
import re
import traceback
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from itertools import islice
from types import ModuleType
from typing import TYPE_CHECKING

from conn.analysis.context import Context, ShellSilent
from conn.analysis.handling import Handling
from conn.control.requests import Line
from conn.policy.rules.model import Policy
from conn.policy.verdict import Judgement
from conn.terminal.editor import Answer

if TYPE_CHECKING:
    from conn.host.session import Session

JUDGE_SECONDS = 3.0
FACTS_SECONDS = 1.0
_LIKELY_NAME = re.compile(r"(?:(?:^|[;&|(`])\s*|\$\{?)([A-Za-z_]\w*(?:-\w+)*)", re.M | re.A)
_FAILED = Judgement(
    "deny",
    "cannot judge",
    "Conn failed while judging this line, so it did not run. Try a simpler form,"
    " and tell the user that errors.log in Conn's directory has the details.",
)


# These load after the first prompt, so that a session's start does not wait for them.
def judge(text: str, policy: Policy, context: Context) -> Judgement:
    import conn.policy.judge

    return conn.policy.judge.judge(text, policy, context)


def with_facts(judgement: Judgement, context: Context) -> Judgement:
    import conn.policy.facts

    return conn.policy.facts.with_facts(judgement, context)


def likely_names(text: str) -> set[str]:
    """The names that the judge will probably ask about, so that one question fetches them all."""
    return {"HOME", "TMPDIR", *(found[1] for found in islice(_LIKELY_NAME.finditer(text), 64))}


class AskedShell:
    """The live shell's answers. Used from a judging thread, it asks for what is missing."""

    def __init__(self, session: "Session", answer: Answer) -> None:
        self._session = session
        self._loop = asyncio.get_running_loop()
        self._prompt = session.foreground.prompts
        self.first = answer
        self.answers = dict.fromkeys(answer.names, answer)
        self.closed = False
        # The policy that these answers were judged by.
        self.policy: Policy | None = None

    def alias(self, name: str) -> str | None:
        return self._about(name).aliases.get(name)

    def function(self, name: str) -> str | None:
        return self._about(name).functions.get(name)

    def variable(self, name: str) -> list[str] | None:
        return self._about(name).variables.get(name)

    def _about(self, name: str) -> Answer:
        if name not in self.answers:
            answer = asyncio.run_coroutine_threadsafe(self._ask(name), self._loop).result()
            if answer is None:
                raise ShellSilent(name)
            self.answers |= dict.fromkeys({name, *answer.names}, answer)
        return self.answers[name]

    async def _ask(self, name: str) -> Answer | None:
        if self.closed or self._session.foreground.prompts != self._prompt:
            return None
        bodies = {body for known in self.answers.values() for body in known.functions.values()}
        expected = set().union(*map(likely_names, bodies)) - self.answers.keys()
        return await self._session.ask({name, *expected})


class Judging:
    def __init__(self, session: "Session") -> None:
        self._session = session
        # Roomy, since a look-up on a dead mount keeps its thread.
        self._threads = ThreadPoolExecutor(32)
        self._loading: asyncio.Future[ModuleType] | None = None

    def load(self) -> asyncio.Future[ModuleType]:
        if self._loading is None:
            loop = asyncio.get_running_loop()
            self._loading = loop.run_in_executor(self._threads, import_module, "conn.policy.judge")
        return self._loading

    def still_holds(self, judgement: Judgement, then: AskedShell, now: AskedShell) -> bool:
        """Whether a judgement that names no file would come out the same again."""
        self._session.reload_policy()
        return (
            then.policy is self._session.policy.policy
            and then.first == replace(now.first, buffer=then.first.buffer)
            and not any(segment.targets for segment in judgement.segments)
        )

    async def judge(
        self, line: Line, shell: AskedShell | None, allows: Collection[str]
    ) -> Judgement:
        """The verdict under the policy that is in force when this returns."""
        session = self._session
        await asyncio.shield(self.load())
        while True:
            session.reload_policy()
            policy, context = session.policy.policy, self._context(line, shell, allows)
            try:
                judgement = await self._within(JUDGE_SECONDS, judge, line.text, policy, context)
                judgement = judgement or await self._without_look_ups(line)
            except Exception:
                traceback.print_exc()
                return _FAILED
            if session.policy.policy is policy:
                if shell:
                    shell.policy = policy
                return judgement

    async def with_facts(
        self, judgement: Judgement, line: Line, shell: AskedShell | None
    ) -> Judgement:
        context = self._context(line, shell, ())
        try:
            return await self._within(FACTS_SECONDS, with_facts, judgement, context) or judgement
        except Exception:
            traceback.print_exc()
            return judgement

    async def _without_look_ups(self, line: Line) -> Judgement:
        policy = self._session.policy.policy
        context = self._context(line, None, ())._replace(verified=False)
        judgement = await self._within(JUDGE_SECONDS, judge, line.text, policy, context)
        from conn.analysis.hazards import guessed

        handling = guessed(line.text) if line.place.verified else Handling()
        if judgement and judgement.verdict != "allow":
            return judgement._replace(can_allow=False, handling=handling)
        slow, segments = "not checked in time", judgement.segments if judgement else ()
        return Judgement("confirm", slow, slow, segments, handling=handling)

    async def _within(
        self, seconds: float, work: Callable[..., Judgement], *args: object
    ) -> Judgement | None:
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.get_running_loop().run_in_executor(self._threads, work, *args)
        except TimeoutError:
            return None

    def _context(self, line: Line, shell: AskedShell | None, allows: Collection[str]) -> Context:
        session = self._session
        context = Context(session.foreground.cwd or session.cwd, session.env, session.config_dir)
        if not line.place.verified:
            return context._replace(verified=False, comments=None, program=line.place.name)
        context = context._replace(
            syntax=session.foreground.syntax, allowed_labels=allows, created=session.jobs.created
        )
        if shell is None:
            return context
        answer = shell.first
        known = {name: items[0] for name, items in answer.variables.items() if len(items) == 1}
        places: dict[str, str] = {name: known[name] for name in ("HOME", "TMPDIR") if name in known}
        return context._replace(
            cwd=answer.cwd,
            env={**session.env, **places, "PWD": answer.cwd},
            history_expansion=answer.history_expansion,
            shell=shell,
        )
