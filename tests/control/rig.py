"""A `Control` with a clock that tests move, and a record of what it noted."""

import msgspec

from conn.control.access import Mode, Standing
from conn.control.control import Control
from conn.control.owner import Owner
from conn.control.requests import Kind, Line, Place
from conn.policy.verdict import Judgement, Segment

LOCAL = Place(True, 1, "bash", "/work")
REMOTE = Place(False, "the first ssh", "ssh")


def judgement(verdict="allow", label=None):
    return Judgement(verdict, label, None, (Segment("", None, verdict, label),), bool(label))


class Rig:
    def __init__(self):
        self.now = 0.0
        self.notes = []
        self.control = Control(Mode.AUTOPILOT, lambda: self.now, self.note)
        self.owner = Owner(self.control)

    def note(self, event):
        self.notes.append(msgspec.to_builtins(event))

    def admit(self, name="agent"):
        agent = self.control.connect(name)
        self.control.set_standing(agent, Standing.ADMITTED, "human")
        return agent

    def submit(self, agent, text, place=REMOTE, verdict="allow", label=None, **how):
        request = self.control.open_request(Kind.COMMAND, agent, Line(text, place, **how), "why")
        self.control.judged(request, judgement(verdict, label))
        return request
