from types import SimpleNamespace

import pytest

from conn.host.pane.attachment import Preferences
from conn.host.ui.card import Card
from conn.host.ui.status import status_row
from conn.protocol import records
from conn.terminal.drawing import encode, row_width


def view(count):
    target = records.CardTarget("/a/漢字" * 9, "delete", ["exists"], ["2 uncommitted files"])
    return records.Card(
        id="1",
        revision=1,
        opened=0,
        kind="command",
        title="title " * count,
        risky=True,
        agent="agent",
        connection="abc123",
        standing="admitted",
        question=None,
        intent="why " * count,
        environment="ssh is in front",
        targets=[target] * count,
        segments=[records.CardSegment("x" * 300, "confirm", "label", ["a note"])] * count,
        line=["text"] * count,
        cwd=None,
        can_allow=True,
        can_reduce=True,
        seconds_left=300,
    )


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
    reduction = records.Reduced("a-long-agent-name", "abc123", "admitted", 61)
    state = SimpleNamespace(name="main", reduction=reduction)
    row = status_row(state, None, Preferences(True, True, "CTRL_]"), 56)
    text = "".join(span.text for span in row)
    assert " ".join(text.split()) == "main · connection abc123 · 1:01 left Ctrl-] s Stop"
