"""The screen model as plain data, for the console's page to draw."""

from conn.terminal import paint
from conn.terminal.screen import PLAIN, Screen, Style


def row(screen: Screen, number: int) -> list[list[object]]:
    """One row as `[text, style]` runs."""
    return [_run(text, style) for text, style in paint.runs(screen.cells(number))]


def _run(text: str, style: Style) -> list[object]:
    if style.invisible:
        return [" " * len(text), {}]
    differing = zip(Style._fields, style, PLAIN, strict=True)
    return [text, {name: value for name, value, plain in differing if value is not plain}]
