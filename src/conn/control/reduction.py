"""The owner's decision to "Reduce environment checks" for one connection."""

from collections.abc import Hashable
from enum import StrEnum
from typing import NamedTuple

from conn.control.access import Agent
from conn.control.requests import Line
from conn.policy.queries import is_simple_query

REDUCTION_SECONDS = 15 * 60


class End(StrEnum):
    STOPPED = "stopped"
    EXPIRED = "expired"
    DISCONNECTED = "disconnected"
    SESSION_ENDED = "session_ended"
    SHARING_CHANGED = "sharing_changed"
    PARTICIPANT_REMOVED = "participant_removed"
    POLICY_CHANGED = "policy_changed"
    PROFILE_CHANGED = "profile_changed"
    TRANSPORT_CHANGED = "transport_changed"
    HUMAN_TAKEOVER = "human_takeover"


class Reduction(NamedTuple):
    grant: str
    agent: Agent
    started: float
    # The program that was in front at the decision.
    transport: Hashable
    context_revision: int

    @property
    def expires(self) -> float:
        return self.started + REDUCTION_SECONDS

    def covers(self, agent: Agent, line: Line) -> bool:
        return (
            agent is self.agent
            and line.place.program == self.transport
            and line.key == "ENTER"
            and not (line.read_back or line.in_doubt)
            and is_simple_query(line.text)
        )

    def record(self, duration: float) -> tuple[str, str, int, float]:
        """All that the log may hold of it."""
        return self.grant, self.agent.id, self.context_revision, round(duration, 3)
