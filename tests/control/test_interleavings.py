"""No ENTER without an allow or an approval of exactly that line in exactly that context."""

import contextlib
from collections import Counter
from typing import ClassVar

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from conn.control.access import Mode, Standing
from conn.control.reduction import End
from conn.control.refusal import Refusal
from conn.control.requests import Event, Kind, Line, State
from tests.control.rig import LOCAL, REMOTE, Rig, judgement

TEXTS = st.sampled_from(["ls", "make", "rm -r x"])
PLACES = st.sampled_from(
    [LOCAL, LOCAL._replace(cwd="/other"), REMOTE, REMOTE._replace(program="another ssh")]
)
INDEX = st.integers(0, 2)


class Interleavings(RuleBasedStateMachine):
    """Keeps its own account of what was granted, apart from that of `Control`."""

    # How often an ENTER was delivered on each ground.
    entered: ClassVar = Counter()

    @initialize(place=PLACES)
    def start(self, place):
        self.rig = Rig()
        self.control, self.owner = self.rig.control, self.rig.owner
        self.agents = [self.rig.admit("same name") for _ in range(3)]
        self.place = place
        self.policy = {"ls": "allow", "make": "allow", "rm -r x": "confirm"}
        self.allowed = set()
        self.request = None
        # What the person approved, and whether something has since voided all that was queued.
        self.approved, self.voided = None, False
        self.reduced = None

    def judge(self, request, text):
        verdict = self.policy[text]
        lifted = verdict == "confirm" and text in request.allows
        return judgement("allow" if lifted else verdict, None if verdict == "allow" else text)

    @rule(index=INDEX, text=TEXTS, judged=st.booleans())
    def agent_submits(self, index, text, judged):
        line = Line(text, self.place)
        with contextlib.suppress(Refusal):
            self.request = self.control.open_request(Kind.COMMAND, self.agents[index], line, "why")
            self.approved, self.voided = None, False
            if judged:
                self.judge_answers()

    @precondition(lambda self: self.request)
    @rule()
    def judge_answers(self):
        self.control.judged(self.request, self.judge(self.request, self.request.line.text))

    @precondition(lambda self: self.request)
    @rule(decision=st.sampled_from(["approve", "approve", "refuse", "allow_label"]))
    def person_decides(self, decision):
        with contextlib.suppress(Refusal):
            self.owner.decide(self.request.id, decision)
            if decision == "refuse":
                self.voided = True
            else:
                self.approved = self.request.line
            if decision == "allow_label":
                self.allowed.add(self.request.line.text)

    @precondition(lambda self: self.request)
    @rule(edited=st.none() | st.none() | TEXTS)
    def gate_tries_enter(self, edited):
        request, access = self.request, self.control.access
        line = Line(edited or request.line.text, self.place)
        if not self.control.may_enter(request, line, self.judge(request, line.text)):
            return
        verdict = self.policy[line.text]
        by_policy = verdict == "allow" or line.text in self.allowed
        by_reduction = (
            self.reduced
            and self.reduced[:2] == (request.agent, line.place.program)
            and self.rig.now < self.reduced[2]
            and (line.text, verdict) == ("ls", "allow")
        )
        unasked = by_policy if line.place.verified else by_reduction
        assert self.approved == line or (unasked and access.mode is Mode.AUTOPILOT)
        assert verdict != "deny" and line == request.line and not self.voided
        assert request.agent.standing is Standing.ADMITTED
        assert access.sharing and not access.private and access.mode is not Mode.OBSERVE
        assert self.rig.now < request.opened + 300
        self.control.move(request, Event.CARRY_OUT)
        self.control.command_ended(request.id)
        self.voided = True
        self.entered[request.decided_by] += 1

    @rule(index=INDEX, text=TEXTS, lasting=st.booleans(), then_queue=st.booleans())
    def agent_works_undisturbed(self, index, text, lasting, then_queue):
        """Leads to the states that single steps seldom reach: allows, reductions, approvals."""
        self.person_shares_again()
        self.time_passes(3)
        self.control.end_lease("start afresh")
        self.voided = True
        self.agent_submits(index, text, judged=True)
        if self.request:
            if lasting:
                self.person_reduces(index)
                self.person_decides("allow_label")
            self.person_decides("approve")
            if then_queue:
                self.gate_tries_enter(None)
                self.agent_submits(index, text, judged=True)

    @rule(seconds=st.sampled_from([1, 3, 61, 301, 901]))
    def time_passes(self, seconds):
        self.rig.now += seconds

    @rule(place=PLACES)
    def foreground_changes(self, place):
        self.place = place

    @rule(text=TEXTS, verdict=st.sampled_from(["allow", "confirm", "deny"]))
    def policy_reloads(self, text, verdict):
        self.policy[text], self.reduced = verdict, None
        self.control.end_reduction(End.POLICY_CHANGED)

    @rule(what=st.sampled_from(["key", "privacy", "sharing", "take"]), undone=st.booleans())
    def person_steps_in(self, what, undone):
        step = {
            "key": lambda on: self.control.human_key(),
            "privacy": self.owner.set_privacy,
            "sharing": lambda on: self.owner.set_sharing(not on),
            "take": lambda on: self.owner.take_control() if on else self.owner.hand_back(),
        }[what]
        step(True)
        step(not undone)
        self.voided, self.reduced = True, None

    @rule()
    def person_shares_again(self):
        self.owner.set_privacy(False)
        self.owner.set_sharing(True)
        self.owner.hand_back()

    @rule(mode=st.sampled_from([*Mode, Mode.AUTOPILOT]))
    def mode_changes(self, mode):
        self.voided |= mode is not self.control.access.mode
        self.owner.set_mode(mode)

    @rule(text=TEXTS)
    def allow_is_revoked(self, text):
        self.allowed.discard(text)
        self.owner.revoke_allow(text)

    @rule(index=INDEX)
    def person_reduces(self, index):
        agent = self.agents[index]
        with contextlib.suppress(Refusal):
            self.owner.start_reduction(agent.id, posix=True, acknowledged=True)
            self.reduced = agent, self.request.line.place.program, self.rig.now + 900

    @rule(index=INDEX, removed=st.booleans())
    def agent_goes(self, index, removed):
        agent = self.agents[index]
        if removed:
            self.owner.remove(agent.id)
        else:
            self.control.disconnect(agent)
        self.agents[index] = self.rig.admit("same name")

    @invariant()
    def only_the_lease_holder_has_a_request(self):
        waiting = list(self.control.requests.values())
        assert len(waiting) <= 1
        assert all(r.agent is self.control.lease.holder for r in waiting)
        assert all(r.state in (State.CHECKING, State.PENDING, State.APPROVED) for r in waiting)


def test_no_enter_without_an_allow_or_an_approval():
    budget = settings(
        max_examples=200, stateful_step_count=40, deadline=None, derandomize=True, database=None
    )
    run_state_machine_as_test(Interleavings, settings=budget)
    assert set(Interleavings.entered) == {"policy", "human", "session_allow", "reduction"}
