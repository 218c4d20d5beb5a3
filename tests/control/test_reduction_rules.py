"""The rules of "Reduce environment checks", one by one."""

import pytest

from conn.control.access import Mode
from conn.control.reduction import End
from conn.control.refusal import Refusal
from conn.control.requests import State
from tests.control.rig import LOCAL, REMOTE, Rig, judgement


@pytest.fixture
def rig():
    return Rig()


@pytest.fixture
def agent(rig):
    agent = rig.admit()
    reduce_for(rig, agent)
    return agent


def reduce_for(rig, agent):
    review = rig.submit(agent, "date")
    rig.owner.start_reduction(agent.id, posix=True, acknowledged=True)
    rig.owner.decide(review.id, "refuse")


def outcome(rig, agent, *line, **how):
    request = rig.submit(agent, *line, **how)
    state = request.state
    rig.control.withdraw(agent, "seen enough")
    return state


def code_of(call, *args, **keywords):
    with pytest.raises(Refusal) as refusal:
        call(*args, **keywords)
    return refusal.value.code


def test_the_default_is_one_review_for_each_command(rig):
    agent = rig.admit()
    for _ in range(2):
        request = rig.submit(agent, "ls")
        assert request.state is State.PENDING
        rig.owner.decide(request.id, "approve")
        assert rig.control.may_enter(request, request.line, request.judgement)
        rig.control.withdraw(agent, "done")


def test_it_needs_a_waiting_review_a_posix_target_and_the_acknowledgement(rig):
    agent, start = rig.admit(), rig.owner.start_reduction
    assert code_of(start, agent.id, posix=True, acknowledged=True) == "no_review"
    rig.submit(agent, "ls")
    assert code_of(start, agent.id, posix=False, acknowledged=True) == "dialect_unknown"
    assert code_of(start, agent.id, posix=True, acknowledged=False) == "not_acknowledged"
    assert code_of(start, agent.name, posix=True, acknowledged=True) == "no_connection"
    stranger = rig.control.connect("new")
    assert code_of(start, stranger.id, posix=True, acknowledged=True) == "not_admitted"
    assert rig.control.reduction is None


def test_the_card_that_was_waiting_stays_waiting(rig):
    agent = rig.admit()
    review = rig.submit(agent, "ls")
    rig.owner.start_reduction(agent.id, posix=True, acknowledged=True)
    rig.control.tick()
    assert review.state is State.PENDING


def test_it_lasts_exactly_fifteen_minutes_however_much_it_is_used(rig, agent):
    for rig.now in (300, 600, 899.999):
        assert outcome(rig, agent, "ls") is State.APPROVED
    rig.now = 900
    assert outcome(rig, agent, "ls") is State.PENDING
    assert rig.notes[-1]["reason"] == "expired"


def test_it_cannot_be_extended(rig, agent):
    rig.submit(agent, "date")
    start = rig.owner.start_reduction
    assert code_of(start, agent.id, posix=True, acknowledged=True) == "already_reduced"


def test_a_connection_of_the_same_name_does_not_inherit_it(rig, agent):
    assert outcome(rig, rig.admit(agent.name), "ls") is State.PENDING
    rig.control.disconnect(agent)
    assert outcome(rig, rig.admit(agent.name), "ls") is State.PENDING


def test_the_policy_comes_first_and_other_commands_keep_their_review(rig, agent):
    assert outcome(rig, agent, "ls", verdict="deny") is State.DENIED
    assert outcome(rig, agent, "ls", verdict="confirm") is State.PENDING
    assert outcome(rig, agent, "touch x") is State.PENDING


@pytest.mark.parametrize("how", [{"read_back": True}, {"in_doubt": True}, {"key": "ESC"}])
def test_a_line_that_is_not_known_exactly_keeps_its_review(rig, agent, how):
    assert outcome(rig, agent, "ls", **how) is State.PENDING


def test_session_allows_do_not_reach_an_unverified_line(rig):
    agent = rig.admit()
    request = rig.submit(agent, "cat x", LOCAL, "confirm", "reading")
    rig.owner.decide(request.id, "allow_label")
    rig.control.withdraw(agent, "done")
    remote = rig.submit(agent, "cat x", REMOTE, "confirm", "reading")
    assert (remote.allows, remote.allowable_label) == (frozenset(), None)


def test_modes_and_leases_keep_their_requirements(rig, agent):
    rig.owner.set_mode(Mode.COPILOT)
    assert outcome(rig, agent, "ls") is State.PENDING
    rig.owner.set_mode(Mode.OBSERVE)
    assert code_of(rig.submit, agent, "ls") == "observe_mode"
    rig.owner.set_mode(Mode.AUTOPILOT)
    rig.control.acquire(rig.admit("other"))
    assert code_of(rig.submit, agent, "ls") == "busy"
    rig.now += 61
    assert outcome(rig, agent, "ls") is State.APPROVED


@pytest.mark.parametrize("reason", End)
def test_a_queued_query_dies_with_it_and_a_new_decision_does_not_revive_it(rig, agent, reason):
    queued = rig.submit(agent, "ls")
    rig.control.end_reduction(reason)
    reduce_for(rig, agent)
    assert not rig.control.may_enter(queued, queued.line, judgement())
    assert queued.state is State.CANCELLED


def test_a_queued_query_is_checked_again_at_enter(rig, agent):
    queued = rig.submit(agent, "ls")
    elsewhere = queued.line._replace(place=REMOTE._replace(program="another ssh"))
    assert not rig.control.may_enter(queued, elsewhere, judgement())
    assert rig.notes[-1]["reason"] == "transport_changed"

    reduce_for(rig, agent)
    rig.now += 899
    queued = rig.submit(agent, "ls")
    rig.now += 1
    assert not rig.control.may_enter(queued, queued.line, judgement())
