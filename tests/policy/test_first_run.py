"""The first-run policy on lines about files and git."""

from pathlib import Path

import pytest


def cases(name, verdict=None):
    for row in Path(__file__).with_name(name).read_text().splitlines():
        if row.startswith(("[confirm: ", "[deny: ")):
            verdict = row[1:-1]
        elif row and not row.startswith("#"):
            yield pytest.param(row.replace("⏎", "\n"), verdict, id=row)


@pytest.mark.parametrize(
    ("line", "verdict"), [*cases("harmless.txt", "allow"), *cases("dangerous.txt")]
)
def test_verdict(shared, line, verdict):
    assert shared.says(line) == verdict
