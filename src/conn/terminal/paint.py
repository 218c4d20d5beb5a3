"""Turning the screen model back into bytes for a real terminal."""

from itertools import groupby

from conn.terminal.screen import BLANK, Cell, Colour, Screen, Style

_ATTRIBUTES = (1, 2, 3, 4, 5, 7, 8, 9)
# The private modes that programs switch, with their state in a fresh terminal: cursor keys,
# wrapping, cursor, keypad, mouse and focus reports, bracketed paste.
_MODES = {1: False, 7: True, 25: True, 66: False} | dict.fromkeys(
    (1000, 1002, 1003, 1004, 1005, 1006, 1015, 2004), False
)
# Plain style, ASCII, absolute rows, no insertion, no open hyperlink.
NEUTRAL = b"\x1b[0m\x1b(B\x0f\x1b[?6l\x1b[4l"


def move(column: int, row: int) -> bytes:
    return b"\x1b[%d;%dH" % (row + 1, column + 1)


def runs(cells: list[Cell], *, trim: bool = True) -> list[tuple[str, Style]]:
    """The row as stretches of one style, without its blank end."""
    end = len(cells)
    while trim and end and cells[end - 1] == BLANK:
        end -= 1
    shown = (cell for cell in cells[:end] if cell.text)
    return [
        ("".join(cell.text for cell in group), style)
        for style, group in groupby(shown, key=lambda cell: cell.style)
    ]


def row(screen: Screen, number: int) -> bytes:
    return move(0, number) + b"\x1b[2K" + styled(screen.cells(number))


def page(screen: Screen) -> bytes:
    """All rows. A wrapped line is left to wrap, so that it is still selected as one line."""
    drawn = [move(0, number) + b"\x1b[2K" for number in range(screen.rows)]
    for number in range(screen.rows):
        if not (number and screen.wraps(number - 1)):
            drawn.append(move(0, number))
        drawn.append(styled(screen.cells(number), trim=not screen.wraps(number)))
    return b"\x1b[?7h" + b"".join(drawn)


def styled(cells: list[Cell], *, trim: bool = True) -> bytes:
    stretches = runs(cells, trim=trim)
    return b"".join(_sgr(style) + text.encode() for text, style in stretches) + b"\x1b[0m"


def cursor(screen: Screen, region_top: int = 0) -> bytes:
    """Put back the cursor and the pen after drawing that began with NEUTRAL."""
    column, row = screen.cursor
    prefix = b"\x1b[0m" + _switch(7, screen.mode(7)) + _switch(25, screen.mode(25))
    if screen.mode(6):
        prefix += b"\x1b[?6h"
    target = row - region_top if screen.mode(6) else row
    place = move(column, target)
    if screen.pending_wrap:
        # Only writing the last cell leaves a terminal about to wrap.
        cells = screen.cells(row)
        start = column - 1 if column and not cells[column].text else column
        place = move(start, target) + _sgr(cells[start].style) + cells[start].text.encode()
    insert = b"\x1b[4h" if screen.mode(4, ansi=True) else b""
    return prefix + place + b"\x1b[0m" + insert + screen.pen()


def modes(screen: Screen) -> bytes:
    """Switch a terminal's modes to those of the model."""
    switches = b"".join(_switch(number, screen.mode(number)) for number in _by_state(screen))
    return switches + (b"\x1b[=%du" % screen.kitty_flags if screen.kitty_flags else b"")


def leave_modes(screen: Screen) -> bytes:
    """Undo whatever the session's programs switched."""
    changed = [number for number, fresh in _MODES.items() if screen.mode(number) != fresh]
    undo = b"".join(_switch(number, _MODES[number]) for number in changed)
    undo += b"\x1b[=0u" if screen.kitty_flags else b""
    return undo + (b"\x1b[>4;0m\x1b[?1049l" if screen.alternate else b"")


def _by_state(screen: Screen) -> list[int]:
    # Switching one mouse mode off switches all off, so those that are on come last.
    return sorted(_MODES, key=screen.mode)


def _switch(number: int, on: bool) -> bytes:
    if number == 66:
        return b"\x1b=" if on else b"\x1b>"
    return b"\x1b[?%d%s" % (number, b"h" if on else b"l")


def _sgr(style: Style) -> bytes:
    codes = ["0", *(str(code) for code, on in zip(_ATTRIBUTES, style[2:], strict=True) if on)]
    codes += _colour_codes(style.fg, 30) + _colour_codes(style.bg, 40)
    return f"\x1b[{';'.join(codes)}m".encode()


def _colour_codes(colour: Colour, base: int) -> list[str]:
    if colour is None:
        return []
    if isinstance(colour, str):
        return [str(base + 8), "2", *map(str, bytes.fromhex(colour[1:]))]
    if colour < 16:
        return [str(base + colour if colour < 8 else base + 52 + colour)]
    return [str(base + 8), "5", str(colour)]
