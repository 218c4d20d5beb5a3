"""How much undo has saved, and whether it can go on saving."""

import os
import shutil
from collections.abc import Iterator

from conn.agents.settings import shorten
from conn.doctor.finding import Finding, conn_command
from conn.text import size_in_words
from conn.undo.answers import Unavailable
from conn.undo.client import Undo
from conn.undo.limits import CurrentLimits
from conn.undo.places import store_dirs, undo_dir


def store(config_dir: str) -> Iterator[Finding]:
    try:
        limits = CurrentLimits(config_dir).get()
    except Unavailable:
        yield Finding("note", "nothing is saved until settings.yaml loads")
        return
    undo, folder, projects = Undo(config_dir), undo_dir(config_dir), len(store_dirs(config_dir))
    forget = conn_command("undo --forget", config_dir)
    if not limits.enabled:
        yield Finding("note", "undo is off", "set `undo: {enabled: true}` in settings.yaml")
    yield Finding(
        "ok",
        f"{shorten(folder)} holds {size_in_words(undo.size())} of at most"
        f" {size_in_words(limits.max_total_size)}, for {projects} project{'s' * (projects != 1)}",
    )
    if error := undo.find(["none"]).error:
        yield Finding("problem", error.removesuffix("."), forget)
    free = shutil.disk_usage(config_dir).free if os.path.isdir(config_dir) else None
    if limits.enabled and free is not None and free < limits.min_free_space:
        text = f"only {size_in_words(free)} of the disk is free, so nothing more is saved"
        yield Finding("note", text, f"free some space, or run: {forget}")
