"""Reading text back: the input line off the screen, and a transcript out of raw output."""

import pytest

from conn.terminal import paint
from conn.terminal.reading import Reading, prompt_at_cursor, read_input
from conn.terminal.screen import Screen
from conn.terminal.transcript import clean

RIGHT_PROMPT = "$ \x1b7\x1b[26G12:00\x1b8"


@pytest.mark.parametrize(
    ("prompt", "typed", "reading"),
    [
        ("$ ", "rm -r " + "x" * 70, Reading("rm -r " + "x" * 70, False)),
        ("漢字$ ", "echo " + "字" * 20, Reading("echo " + "字" * 20, False)),
        ("first line\r\n> ", "ls", Reading("ls", False)),
        (RIGHT_PROMPT, "ls -l", Reading("ls -l", False)),
        ("$ ", "git\x1b7\x1b[90m push\x1b[0m\x1b8", Reading("git", False)),
        ("$ ", "ls; rm x\x1b[6D", Reading("ls; rm x", True)),
        ("$ ", "ls\x1b7\r\nrm x\x1b8", Reading("ls", True)),
        ("$ ", "ls \x1b[8m; rm x", Reading("ls", True)),
        ("$ ", "\r(search) rm x", Reading("(search) rm x", True)),
    ],
)
def test_the_logical_line_less_its_prompts(prompt, typed, reading):
    screen = Screen(30, 8)
    screen.feed(prompt.encode())
    shown = prompt_at_cursor(screen)
    screen.feed(typed.encode())
    assert read_input(screen, shown) == reading


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b"a\r\nb\r\n", "a\nb\n"),
        (b"long text\r\x1b[Kok", "ok"),
        (b"one 1%\r\ntwo 1%\r\n\x1b[2Aone 99%\r\ntwo 99%\r\n", "one 99%\ntwo 99%\n"),
        (b"-\b\\\b|", "|"),
        (b"\x1b]8;;http://example.test\x1b\\link\x1b]8;;\x1b\\", "link"),
        (b"a\x1b[?1049hfull screen\x1b[?1049lb", "ab"),
        (b"\x1b[38;5;8mgrey\x1b[0m", "grey"),
        (b"\xff\x00ok", "\ufffdok"),
    ],
)
def test_a_transcript_is_what_a_person_would_be_left_with(raw, text):
    assert clean(raw) == text


def test_a_painted_screen_equals_its_model():
    model, copy = Screen(10, 5), Screen(10, 5)
    model.feed("\x1b[1;38;2;1;2;3mwraps 漢字 here\x1b[0m\r\n\x1b[44m\x1b[K\r\n0123456789".encode())
    copy.feed(b"stale\r\n" * 9 + paint.page(model) + paint.cursor(model))
    for screen in (model, copy):
        screen.feed(b"next")
    assert [copy.cells(row) for row in range(5)] == [model.cells(row) for row in range(5)]
    assert copy.wraps(0) and copy.cursor == model.cursor
