"""Starting and ending Privacy, with what that means for the screen."""

from conn.control.access import Access
from conn.control.owner import Owner
from conn.host.notices import Notices
from conn.host.pane.relay import Relay


class Privacy:
    def __init__(self, access: Access, owner: Owner, notices: Notices, relay: Relay) -> None:
        self._access, self._owner, self._notices, self._relay = access, owner, notices, relay

    def set(self, on: bool, clear: bool | None = None) -> None:
        """When it ends with no word on `clear`, the terminal makes the offer."""
        if on == self._access.private:
            return
        self._notices.dismiss()
        if not on:
            # What was printed before this moment must not be taken for public.
            self._relay.drain()
            self._relay.veil()
            if clear:
                self._relay.wipe()
            elif clear is None:
                self._notices.offer_to_clear()
        self._owner.set_privacy(on)
        self._relay.touch()

    def answer_offer(self, *, clear: bool) -> None:
        self._notices.dismiss()
        if clear:
            self._relay.wipe()
