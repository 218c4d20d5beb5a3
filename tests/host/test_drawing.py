import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conn.host.attachment import Preferences
from conn.host.card import Card
from conn.host.drawing import Span, encode, row_width, wrap
from conn.host.status import status_row
from conn.text import visible


def view(count):
    target = {"path": "/a/漢字" * 9, "facts": ["exists"], "losses": ["2 uncommitted files"]}
    segment = {"text": "x" * 300, "verdict": "confirm", "label": "label", "notes": ["a note"]}
    return {
        "id": "1",
        "revision": 1,
        "kind": "command",
        "title": "title " * count,
        "risky": True,
        "agent": "agent",
        "connection": "abc123",
        "question": None,
        "intent": "why " * count,
        "environment": "ssh is in front",
        "can_allow": True,
        "can_reduce": True,
        "targets": [target] * count,
        "segments": [segment] * count,
        "line": ["text"] * count,
    }


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("ab 漢\u0301\x1b\u202e", max_size=80), st.integers(2, 20))
def test_wrapping_drops_nothing_and_never_overflows(text, width):
    rows = wrap([Span(text)], width)
    assert "".join(span.text for row in rows for span in row) == visible(text)
    assert max(map(row_width, rows)) <= width


@pytest.mark.parametrize("count", [1, 50])
@pytest.mark.parametrize(("width", "height"), [(80, 23), (40, 14), (200, 60)])
def test_a_card_fits_and_keeps_every_heading_and_key(width, height, count):
    card = Card(view(count), width)
    rows = card.rows(height, armed=True)
    text = b"\n".join(encode(row, colour=False) for row in rows).decode()
    assert len(rows) <= height and {row_width(row) for row in rows} == {width}
    assert all(word in text for word in ("Intent", "Targets", "Verdict", "Line", "approve"))
    assert card.is_cut(height) == ("v shows all" in text or "more: v" in text)
    assert ";33m" not in text


def test_a_narrow_banner_keeps_the_connection_the_time_and_stop():
    reduction = {"agent": "a-long-agent-name", "connection": "abc123", "seconds_left": 61}
    state = {"name": "main", "reduction": reduction}
    row = status_row(state, None, Preferences(True, True, "CTRL_]"), 56)
    text = "".join(span.text for span in row)
    assert " ".join(text.split()) == "main · connection abc123 · 1:01 left Ctrl-] s Stop"
