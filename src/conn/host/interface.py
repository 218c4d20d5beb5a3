"""Deciding what the person sees over the shell: a card, a panel, the status row."""

import time
import traceback
from typing import TYPE_CHECKING

from conn.control.arming import Arming
from conn.control.requests import Event, Kind, Request
from conn.host import views
from conn.host.attachment import Preferences
from conn.host.card import Card
from conn.host.drawing import Row, Span
from conn.host.panel import Panel
from conn.host.status import status_row

if TYPE_CHECKING:
    from conn.host.session import Session

NOTICE_SECONDS = 10
# An admission card that typing pushed aside comes back after this much quiet.
SNOOZE_SECONDS = 3
# A command that ends sooner leaves the status row still.
_STATUS_DELAY = 0.04
_SMALLEST = 20


class Interface:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.arming = Arming(time.monotonic)
        self.preferences = Preferences(status=True, colour=True, menu_key="CTRL_]")
        self.panel: Panel | None = None
        # The card that is on the screen.
        self.card: Card | None = None
        self.offers_to_clear = False
        self._notice, self._notice_until = "", 0.0
        self._announced: set[str] = set()
        self._status_due = False

    def changed(self) -> None:
        loop = self._session.loop
        if self.panel or self.card or self._session.control.requests:
            loop.call_soon(self.draw)
        if not self._status_due:
            self._status_due = True
            loop.call_later(_STATUS_DELAY, self.draw_status)

    def reset(self) -> None:
        """Another terminal, or none, is attached."""
        self.panel = self.card = None
        self._announced.clear()

    def notify_of(self, text: str) -> None:
        """Show a passing banner."""
        self._notice, self._notice_until = text, time.monotonic() + NOTICE_SECONDS
        self.offers_to_clear = False
        self.changed()

    def offer_to_clear(self) -> None:
        self.notify_of("Privacy is off. Clear the screen and its scrollback?  y yes  n no")
        self.offers_to_clear = True

    def dismiss_notice(self) -> None:
        self._notice_until, self.offers_to_clear = 0, False
        self.changed()

    def warn(self, text: str) -> None:
        """One line among the shell's own, or a banner where a program has the screen."""
        if not self._session.relay.print_above_cursor([Span(f"conn: {text}", "yellow")]):
            self.notify_of(text)

    def status(self, width: int) -> Row | None:
        notice = self._notice if time.monotonic() < self._notice_until else None
        self.offers_to_clear &= notice is not None
        return status_row(views.status(self._session), notice, self.preferences, width)

    def draw_status(self) -> None:
        self._status_due = False
        relay = self._session.relay
        if relay.display:
            relay.set_status(self.status(relay.screen.columns))

    def draw(self) -> None:
        relay = self._session.relay
        if not relay.display:
            return
        width, height = max(relay.screen.columns, _SMALLEST), relay.screen.rows
        request = None if self.panel else self._next_request()
        if request is None:
            self.card = None
            relay.display.cover(self.panel.rows(width, height) if self.panel else [])
            return
        try:
            rows = self._card_rows(request, width, height)
        except Exception:
            traceback.print_exc()
            self.card, rows = None, []
            reason = "Conn could not draw the card, so nothing ran"
            self._session.control.move(request, Event.DENY, "conn", reason)
        relay.display.cover(rows)
        if request.id not in self._announced:
            self._announced = self._announced & self._session.control.requests.keys() | {request.id}
            relay.display.ring()

    def _next_request(self) -> Request | None:
        showing = self.card and self.card.view["id"]
        typing = self.arming.quiet_for < SNOOZE_SECONDS
        waiting = [
            request
            for request in self._session.control.pending
            if not (request.kind is Kind.ADMISSION and request.id in self._announced and typing)
            or request.id == showing
        ]
        return next((r for r in waiting if r.id == showing), waiting[0] if waiting else None)

    def _card_rows(self, request: Request, width: int, height: int) -> list[Row]:
        card = self.card
        if card is None or (card.view["id"], card.view["revision"]) != (
            request.id,
            request.revision,
        ):
            self.arming.card_shown()
            self._session.loop.call_later(self.arming.armed_in + 0.005, self.draw)
            card = None
        can_reduce = request.reviews_environment and not self._session.control.reduction
        if card is None or (card.width, card.view["can_reduce"]) != (width, can_reduce):
            card = self.card = Card(views.card(self._session, request), width)
        return card.rows(height, armed=self.arming.armed_in <= 0)
