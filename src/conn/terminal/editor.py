"""Asking a hooked shell's line editor for its buffer and for what names mean.

A private key runs a hook. It reads the question from a file and writes the answer to a FIFO,
as NUL-ended triples of kind, name and value, so that no value crosses the screen or the disk.
"""

import asyncio
import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

# Not led by Esc, and also bound after one: an Esc that the person left pending would spoil them.
ASK_KEY, CLEAR_KEY = b"\x1e7770~", b"\x1e7771~"
TIMEOUT = 2.0
# Nothing else is safe to hand to every shell's look-ups.
ASKABLE = re.compile(r"[\w.:+@%,~/-]{1,128}", re.ASCII)


@dataclass
class Answer:
    buffer: str = ""
    cwd: str = ""
    comments: bool = True
    history_expansion: bool = True
    names: frozenset[str] = frozenset()
    aliases: dict[str, str] = field(default_factory=dict)
    functions: dict[str, str] = field(default_factory=dict)
    variables: dict[str, list[str]] = field(default_factory=dict)


class Editor:
    def __init__(self, folder: str, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._question = os.open(os.path.join(folder, "question"), os.O_WRONLY)
        self._fifo = os.open(os.path.join(folder, "answer"), os.O_RDWR | os.O_NONBLOCK)
        self._received = bytearray()
        self._count = 0
        self._serial = b""
        self._turn = asyncio.Lock()
        self._waiting: asyncio.Future[bytes] | None = None
        asyncio.get_running_loop().add_reader(self._fifo, self._receive)

    async def ask(
        self,
        may_ask: Callable[[], bool],
        names: Collection[str] = (),
        insert: str = "",
        *,
        final: bool = False,
    ) -> Answer | None:
        """Insert text at the cursor, then report. None means unknown.

        `may_ask` is checked at the last moment: anywhere but at a prompt, the key is input.
        `final` says that the text is a whole line, which ENTER or `clear` will follow.
        """
        async with self._turn:
            if not may_ask():
                return None
            asked = frozenset(name for name in names if ASKABLE.fullmatch(name))
            self._count += 1
            self._serial = b"%d%s" % (self._count, b"!" * final)
            try:
                self._pose([self._serial.decode(), insert, *asked])
            except OSError:
                return None
            self._waiting = asyncio.get_running_loop().create_future()
            self._write(ASK_KEY)
            try:
                async with asyncio.timeout(TIMEOUT):
                    return _parse(await self._waiting, asked)
            except TimeoutError:
                # A shell that comes to the key late must find nothing to insert.
                os.ftruncate(self._question, 0)
                return None
            finally:
                self._waiting = None

    def clear(self) -> None:
        """Empty the line."""
        self._write(CLEAR_KEY)

    def _pose(self, fields: list[str]) -> None:
        question = os.fsencode("\0".join(fields) + "\0")
        os.ftruncate(self._question, 0)
        if os.pwrite(self._question, question, 0) < len(question):
            os.ftruncate(self._question, 0)
            raise OSError("the question was cut short")

    def _receive(self) -> None:
        self._received += os.read(self._fifo, 1 << 16)
        if not self._received.endswith(b"\0end\0%s\0\0" % self._serial):
            return
        start = self._received.rfind(b"begin\0%s\0\0" % self._serial)
        if self._waiting and not self._waiting.done() and start >= 0:
            self._waiting.set_result(bytes(self._received[start:]))
        self._received.clear()


def _parse(data: bytes, names: frozenset[str]) -> Answer:
    answer = Answer(names=names)
    fields = iter(os.fsdecode(data).split("\0"))
    for kind, name, value in zip(fields, fields, fields, strict=False):
        if kind == "line":
            answer.cwd, answer.buffer = name, value
        elif kind == "options":
            answer.comments, answer.history_expansion = name == "on", value == "on"
        elif kind == "alias":
            answer.aliases[name] = value
        elif kind == "function" and value:
            answer.functions[name] = value
        elif kind == "set":
            answer.variables[name] = []
        elif kind == "item":
            answer.variables.setdefault(name, []).append(value)
    return answer
