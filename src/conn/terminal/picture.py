"""The screen model as plain data, for the console's page to draw."""

from itertools import islice

from conn.terminal import paint
from conn.terminal.screen import PLAIN, Cell, Screen, Style


def row(screen: Screen, number: int) -> list[list[object]]:
    """One row as `[text, style, widths]` runs.

    `widths` gives the columns that each code point takes, or is None if each takes one. A browser
    cannot know them: it joins into one character what the model keeps in several cells.
    """
    cells = screen.cells(number)
    runs = paint.runs(cells)
    if all(text.isascii() for text, _ in runs):
        return [_run(text, style, None) for text, style in runs]
    widths = iter(_widths(cells))
    return [_run(text, style, list(islice(widths, len(text)))) for text, style in runs]


def _widths(cells: list[Cell]) -> list[int]:
    widths: list[int] = []
    for cell in cells:
        if cell.text:
            widths += [1] + [0] * (len(cell.text) - 1)
        elif widths:
            widths[-1] += 1
    return widths


def _run(text: str, style: Style, widths: list[int] | None) -> list[object]:
    if style.invisible:
        return [" " * (sum(widths) if widths else len(text)), {}, None]
    differing = zip(Style._fields, style, PLAIN, strict=True)
    named = {name: value for name, value, plain in differing if value is not plain}
    return [text, named, widths if widths and set(widths) != {1} else None]
