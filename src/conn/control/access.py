"""Who may read the terminal, and who may write to it."""

from dataclasses import dataclass, field
from enum import StrEnum

from conn.control.refusal import Refusal


class Mode(StrEnum):
    OBSERVE = "observe"
    COPILOT = "copilot"
    AUTOPILOT = "autopilot"


class Standing(StrEnum):
    NEW = "new"
    ADMITTED = "admitted"
    REFUSED = "refused"
    REMOVED = "removed"
    GONE = "gone"


@dataclass(eq=False)
class Agent:
    """One live connection. Its name is only what it calls itself."""

    id: str
    name: str
    standing: Standing = Standing.NEW

    @property
    def actor(self) -> str:
        return f"agent:{self.name}"


_NOT_ADMITTED = {
    Standing.NEW: "the user has not admitted you yet; ask them to answer the card, then call again",
    Standing.REFUSED: "the user refused this connection; they can admit it in the control menu",
    Standing.REMOVED: "the user removed this connection; they can admit it in the control menu",
    Standing.GONE: "this connection has closed",
}


@dataclass
class Access:
    mode: Mode
    private: bool = False
    sharing: bool = True
    agents: dict[str, Agent] = field(default_factory=dict)

    def require_open(self) -> None:
        if not self.sharing:
            raise Refusal("not_shared", "the user stopped sharing this session; ask them to resume")
        if self.private:
            raise Refusal("private", "the user turned Privacy on; call again when they end it")

    def require_reader(self, agent: Agent) -> None:
        self.require_open()
        if agent.standing is not Standing.ADMITTED:
            raise Refusal("not_admitted", _NOT_ADMITTED[agent.standing])

    def require_writer(self, agent: Agent) -> None:
        self.require_reader(agent)
        if self.mode is Mode.OBSERVE:
            raise Refusal(
                "observe_mode",
                "agents only read in Observe mode; tell the user what to run,"
                " or ask them to change the mode",
            )
