from hypothesis import given, settings
from hypothesis import strategies as st

from conn.terminal.drawing import Span, row_width, wrap
from conn.text import visible


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("ab 漢\u0301\x1b\u202e", max_size=80), st.integers(2, 20))
def test_wrapping_drops_nothing_and_never_overflows(text, width):
    rows = wrap([Span(text)], width)
    assert "".join(span.text for row in rows for span in row) == visible(text)
    assert max(map(row_width, rows)) <= width
