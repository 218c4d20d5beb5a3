"""A command's raw output as the text that a person would have been left with."""

import re

_TOKEN = re.compile(
    r"(?P<text>[^\x00-\x08\x0a-\x1f\x7f-\x9f]+)"
    r"|\x1b\[(?P<arguments>[0-?]*)[ -/]*(?P<final>[@-~])"
    r"|\x1b[\]P_^Xk][^\x07\x1b]*(?:\x07|\x1b\\|(?=\x1b)|\Z)"
    r"|\x1b[ -/]*[0-~]"
    r"|(?P<control>[\s\S])"
)
_SPECIAL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ALTERNATE_SCREEN = {"?47", "?1047", "?1049"}
_MAX_JUMP = 1000


def clean(raw: bytes) -> str:
    """Apply overwriting and erasing; drop styles, concealed text and full-screen programs."""
    text = raw.decode(errors="replace").replace("\r\n", "\n")
    if not _SPECIAL.search(text):
        return text
    page = _Page()
    for token in _TOKEN.finditer(text):
        if token["final"]:
            page.sequence(token["final"], token["arguments"])
        elif page.alternate:
            continue
        elif token["text"]:
            page.write(token["text"])
        elif token["control"]:
            page.control(token["control"])
    return page.text()


class _Page:
    """Lines of unlimited width and a cursor."""

    def __init__(self) -> None:
        self.lines: list[str] = [""]
        # The cursor's line, as characters, so that writing to a long one stays cheap.
        self.line: list[str] = []
        self.row = self.column = 0
        self.concealed = self.alternate = False

    def text(self) -> str:
        self._go_to_row(self.row)
        return "\n".join(self.lines)

    def write(self, text: str) -> None:
        if self.concealed:
            return
        self.line += " " * (self.column - len(self.line))
        self.line[self.column : self.column + len(text)] = text
        self.column += len(text)

    def control(self, char: str) -> None:
        if char == "\n":
            self._go_to_row(self.row + 1)
        if char in "\r\n":
            self.column = 0
        elif char == "\b":
            self.column = max(self.column - 1, 0)

    def sequence(self, final: str, arguments: str) -> None:
        if final in "hl" and arguments in _ALTERNATE_SCREEN:
            self.alternate = final == "h"
        elif final == "m":
            self._style(arguments)
        elif not self.alternate:
            self._edit(final, min(int(arguments[:9]), _MAX_JUMP) if arguments.isdigit() else 0)

    def _edit(self, final: str, number: int) -> None:
        count = number or 1
        if final in "AF":
            self._go_to_row(max(self.row - count, 0))
        elif final in "BE":
            self._go_to_row(min(self.row + count, len(self.lines)))
        elif final in "CD":
            self.column = max(self.column + (count if final == "C" else -count), 0)
        elif final == "K" and number == 1:
            self.line[: self.column] = " " * len(self.line[: self.column])
        elif final == "K":
            del self.line[0 if number else self.column :]
        elif final == "J" and not number:
            del self.line[self.column :], self.lines[self.row + 1 :]
        elif final in "Hf" and self.line:
            # Where on the screen is not known here; a new line loses nothing.
            self._go_to_row(len(self.lines))
        if final in "EFGHf":
            self.column = count - 1 if final == "G" else 0

    def _style(self, arguments: str) -> None:
        if arguments[:1] in (">", "?"):
            return
        codes = iter(code.lstrip("0") for code in arguments.split(";"))
        for code in codes:
            if code in ("38", "48", "58"):
                for _ in range(3 if next(codes, "") == "2" else 1):
                    next(codes, "")
            elif code in ("", "8", "28"):
                self.concealed = code == "8"

    def _go_to_row(self, row: int) -> None:
        self.lines[self.row] = "".join(self.line)
        if row == len(self.lines):
            self.lines.append("")
        self.row, self.line = row, list(self.lines[row])
