"""Reading what the person's terminal sends: keys, pastes, and replies that are neither."""

import re
from typing import Literal, NamedTuple

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
MAX_REPLY = 1024 * 1024

_TOKEN = re.compile(
    rb"\x1b\[M[\s\S]{3}"  # the oldest mouse report
    rb"|\x1b\[(?!M)[0-?]*[ -/]*[@-~]"
    rb"|\x1b[\]P_^][^\x07\x1b]*(?:\x07|\x1b\\)"
    rb"|\x1bO[ -~]"
    rb"|\x1b?(?:[\xc2-\xf4][\x80-\xbf]{1,3}|[^\x1b])"
    rb"|\x1b"
)
_UNFINISHED = re.compile(
    rb"(?:\x1b\[M[\s\S]{0,2}|\x1b\[[0-?]*[ -/]*|\x1b[\]P_^][^\x07\x1b]*\x1b?|\x1bO"
    rb"|[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z"
)
_REPLY = re.compile(
    rb"\x1b(?:[\]P_^].+|\[(?:[IO]|\?.*|>.*|[\d;]*(?:[Rnt]|\$y)|<[\d;]*m|[\d;:]*:3(?:;[\d:]*)?[~A-z]))",
    re.DOTALL,
)
_MOUSE = re.compile(rb"\x1b\[<(\d{1,9});")
_KITTY = re.compile(rb"\x1b\[(\d{1,7})(?::(\d{0,7}))?[\d:]*(?:;(\d{0,4})(?::\d)?(?:;[\d:]*)?)?u")
_MODIFY_OTHER_KEYS = re.compile(rb"\x1b\[27;(\d{1,4});(\d{1,7})~")
_FUNCTION_KEY = re.compile(rb"\x1b(?:O|\[(?:1(?:;1(?::\d)?)?)?)([A-DFHM])|\x1b\[([3-6])~")

_CONTROL_NAMES = {0x09: "TAB", 0x0A: "ENTER", 0x0D: "ENTER", 0x1B: "ESC", 0x7F: "BACKSPACE"}
_FUNCTION_NAMES = {
    b"A": "UP", b"B": "DOWN", b"C": "RIGHT", b"D": "LEFT", b"H": "HOME", b"F": "END",
    b"M": "ENTER", b"3": "DELETE", b"4": "END", b"5": "PAGE_UP", b"6": "PAGE_DOWN",
}  # fmt: skip
_KITTY_KEYPAD_ENTER = 57414
_KITTY_LOCKS_AND_MODIFIERS = {57358, 57359, 57360, *range(57441, 57455)}


class Key(NamedTuple):
    raw: bytes
    # "reply" is all that the terminal sends of its own accord: answers, focus, motion, releases.
    kind: Literal["key", "paste", "reply"]
    # The character for a printable key, a name such as "ENTER" or "CTRL_C", or "" if unknown.
    # For a paste, the text.
    name: str = ""

    @property
    def printable(self) -> bool:
        return self.kind == "key" and len(self.name) == 1


_ASCII = [
    Key(bytes([code]), "key", chr(code) if 0x20 <= code < 0x7F else f"CTRL_{chr(code + 64)}")
    for code in range(0x80)
]
for _code, _name in _CONTROL_NAMES.items():
    _ASCII[_code] = Key(bytes([_code]), "key", _name)
_LETTERS = {key.raw: key for key in _ASCII if key.printable}


class KeyReader:
    """Splits input into keys. A lone Esc is a key at once, so that no editor feels a delay."""

    def __init__(self) -> None:
        self.held = b""
        self._pasting = False

    def lone_letter(self, data: bytes) -> Key | None:
        """The key, if the data is one printable ASCII character and part of nothing else."""
        return None if self.held or self._pasting else _LETTERS.get(data)

    def read(self, data: bytes) -> list[Key]:
        data, self.held = self.held + data, b""
        keys: list[Key] = []
        position = 0
        while position < len(data) and not self.held:
            step = self._paste if self._pasting else self._key
            position = step(data, position, keys)
        return keys

    def flush(self) -> list[Key]:
        """Give up waiting for the rest of a sequence: it was typed, as Alt-[ is."""
        held, self.held = self.held, b""
        return [Key(held, "paste" if self._pasting else "key")] if held else []

    def _key(self, data: bytes, position: int, keys: list[Key]) -> int:
        if _UNFINISHED.match(data, position) and len(data) - position < MAX_REPLY:
            self.held = data[position:]
            return len(data)
        token = _TOKEN.match(data, position)
        assert token
        self._pasting = token[0] == PASTE_START
        keys.append(Key(token[0], "paste") if self._pasting else _classify(token[0]))
        return token.end()

    def _paste(self, data: bytes, position: int, keys: list[Key]) -> int:
        end = data.find(PASTE_END, position)
        if end >= 0:
            self._pasting = False
            after = end + len(PASTE_END)
        else:
            last = data.rfind(b"\x1b", position)
            end = after = last if last >= 0 and PASTE_END.startswith(data[last:]) else len(data)
            self.held = data[end:]
        if after > position:
            text = data[position:end].decode(errors="replace")
            keys.append(Key(data[position:after], "paste", text))
        return after


def _classify(raw: bytes) -> Key:
    if len(raw) == 1 and raw[0] < 0x80:
        return _ASCII[raw[0]]
    if raw[0] != 0x1B:
        return Key(raw, "key", raw.decode(errors="replace")[0])
    if _REPLY.fullmatch(raw) or _is_mouse_motion(raw):
        return Key(raw, "reply")
    if kitty := _KITTY.fullmatch(raw):
        code = int(kitty[1])
        if code in _KITTY_LOCKS_AND_MODIFIERS:
            return Key(raw, "reply")
        return Key(raw, "key", _modified(int(kitty[2] or code), int(kitty[3] or 1)))
    if other := _MODIFY_OTHER_KEYS.fullmatch(raw):
        return Key(raw, "key", _modified(int(other[2]), int(other[1])))
    if function := _FUNCTION_KEY.fullmatch(raw):
        return Key(raw, "key", _FUNCTION_NAMES[function[1] or function[2]])
    return Key(raw, "key")


def _is_mouse_motion(raw: bytes) -> bool:
    if raw.startswith(b"\x1b[M"):
        return len(raw) == 6 and bool((raw[3] - 32) & 32)
    mouse = _MOUSE.match(raw)
    return bool(mouse and int(mouse[1]) & 32)


def _modified(code: int, modifiers: int) -> str:
    held = (modifiers - 1) & 0b111111  # without the lock keys
    if code == _KITTY_KEYPAD_ENTER or code in _CONTROL_NAMES:
        return "" if held else _CONTROL_NAMES.get(code, "ENTER")
    if not 0x20 <= code < 0xD800:
        return ""
    if held == 4:
        return _ASCII[code & 0x1F].name if 0x40 <= code < 0x7F else ""
    return {0: chr(code), 1: chr(code).upper()[0]}.get(held, "")
