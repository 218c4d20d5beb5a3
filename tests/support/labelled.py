"""The packs' model-labelled lines, which go to the judge only.

Each stands under the label that stops it or under [[allow]]. "⏎" is a newline.
"""

from pathlib import Path


def _read():
    for file in sorted((Path(__file__).parents[1] / "packs/lines").iterdir()):
        for group in file.read_text().split("\n\n"):
            heading, *lines = group.splitlines()
            yield from ((line.replace("⏎", "\n"), heading.strip("[]")) for line in lines)


LABELLED = list(_read())
