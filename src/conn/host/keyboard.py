"""Where each of the person's keys goes: to a panel, to a card, or to the shell."""

import asyncio
from typing import TYPE_CHECKING

from conn.control.arming import ALONE_SECONDS
from conn.control.owner import Decision
from conn.control.refusal import Refusal
from conn.host.card import Card
from conn.host.dialogs import Reason, ReductionDialog, WholeCard
from conn.host.input_line import HUMAN
from conn.host.menu import Menu
from conn.terminal.keys import Key, KeyReader

if TYPE_CHECKING:
    from conn.host.session import Session

_SEQUENCE_SECONDS = 0.05
_DECISIONS: dict[str, Decision] = {"y": "approve", "n": "refuse", "A": "allow_label"}


class Keyboard:
    def __init__(self, session: "Session") -> None:
        self._session, self._ui = session, session.ui
        self._reader = KeyReader()
        self._flush: asyncio.TimerHandle | None = None
        # A decision key that counts if no other follows it, and the timer that will make it count.
        self._deciding: tuple[Key, asyncio.TimerHandle] | None = None

    def receive(self, data: bytes) -> None:
        session, ui = self._session, self._ui
        key = self._reader.lone_letter(data)
        if key and not (
            ui.panel
            or ui.card
            or ui.offers_to_clear
            or ui.arming.used_key
            or session.control.lease
            or session.jobs.sent
            or session.strays.possible
            or self._deciding
        ):
            # Nothing can want this key or be cancelled by it, so it goes ahead of the bookkeeping.
            session.pty.write(data)
            ui.arming.typed()
            session.control.human_key()
            session.jobs.human_key(key.name)
            session.line.record(key, HUMAN)
            return
        if self._flush:
            self._flush.cancel()
            self._flush = None
        self._route_all(self._reader.read(data))
        if self._reader.held:
            self._flush = self._session.loop.call_later(
                _SEQUENCE_SECONDS, lambda: self._route_all(self._reader.flush())
            )

    def _route_all(self, keys: list[Key]) -> None:
        # In one write, so that a program still reads a sequence or a burst of keys as one.
        bound = [delivered for key in keys for delivered in self._route(key)]
        if not bound:
            return
        session = self._session
        typed = [key for key in bound if key.kind != "reply"]
        if typed:
            session.control.human_key()
        if typed and session.strays.possible:
            session.jobs.take_back_for_the_person()
        if typed and session.jobs.sent:
            session.jobs.close_if_prompt_is_back()
        session.pty.write(b"".join(key.raw for key in bound))
        for key in typed:
            session.jobs.human_key(key.name)
            session.line.record(key, HUMAN)

    def _route(self, key: Key) -> list[Key]:
        """Act on a key, and return the keys that go to the shell."""
        ui = self._ui
        name = key.name if key.kind == "key" else ""
        if key.kind == "reply":
            return [key]
        if self._deciding:
            (first, timer), self._deciding = self._deciding, None
            timer.cancel()
            return self._typed(first) + self._route(key)
        if name == ui.preferences.menu_key:
            twice = isinstance(ui.panel, Menu)
            ui.arming.used(None)
            ui.panel = None if twice else Menu(self._session)
            ui.draw()
            return self._typed(key) if twice else []
        if name and ui.arming.repeats(name):
            return []
        if ui.panel:
            if key.kind == "key" or isinstance(ui.panel, Reason):
                self._to_panel(key)
        elif ui.card and ui.arming.armed_in <= 0 and name in self._card_keys(ui.card):
            ui.arming.pressed()
            timer = self._session.loop.call_later(ui.arming.decides_in, self._decide, ui.card, name)
            self._deciding = key, timer
        elif ui.offers_to_clear and not ui.card and name in ("y", "n"):
            timer = self._session.loop.call_later(ALONE_SECONDS, self._answer_offer, name)
            self._deciding = key, timer
        else:
            return self._typed(key)
        return []

    def _typed(self, key: Key) -> list[Key]:
        ui = self._ui
        ui.arming.typed()
        if ui.offers_to_clear:
            ui.dismiss_notice()
        if ui.card or self._session.control.lease or self._session.control.reduction:
            ui.card = None
            self._session.loop.call_soon(ui.draw)
            self._session.changes.notify()
        return [key]

    def _card_keys(self, card: Card) -> list[str]:
        cut = card.is_cut(self._session.relay.screen.rows)
        return [key for key, _ in card.decision_keys] + ["v"] * cut

    def _to_panel(self, key: Key) -> None:
        ui = self._ui
        assert ui.panel
        before = ui.panel
        try:
            ui.panel = before.press(key)
        except Refusal as refusal:
            ui.panel = None
            ui.notify_of(refusal.message)
        if ui.panel is None:
            ui.arming.used(key.name)
        ui.draw()
        self._session.changes.notify()

    def _decide(self, card: Card, key: str) -> None:
        session, ui = self._session, self._ui
        self._deciding = None
        ui.arming.used(key)
        try:
            if key in _DECISIONS:
                session.owner.decide(card.view["id"], _DECISIONS[key], "", card.view["revision"])
            elif key == "r":
                ui.panel = Reason(session, card.view)
            elif key == "e":
                ui.panel = ReductionDialog(session, card.view["connection"])
            else:
                ui.panel = WholeCard(session, card)
        except Refusal as refusal:
            ui.notify_of(refusal.message)
        if ui.panel:
            # The first letter of a reason may well be the key that opened it.
            ui.arming.used(None)
        ui.draw()

    def _answer_offer(self, key: str) -> None:
        self._deciding = None
        self._ui.arming.used(key)
        self._ui.dismiss_notice()
        if key == "y":
            self._session.relay.wipe()
