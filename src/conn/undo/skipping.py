"""The folders that undo does not look into."""

import os

from conn.undo import git
from conn.undo.answers import BUILD, CACHE, OTHER_DISK, PACKAGES

CACHES = frozenset(
    """__pycache__ .pytest_cache .mypy_cache .ruff_cache .import_linter_cache .hypothesis .tox .nox
    .next .nuxt .turbo .vite .svelte-kit .angular .parcel-cache .sass-cache .dart_tool .gradle
    .zig-cache .ccache DerivedData""".split()  # noqa: SIM905
)
# Some projects commit these.
_PACKAGES = frozenset({"node_modules", "bower_components", "Pods"})
_IN_AN_ENVIRONMENT = frozenset(
    """bin lib lib64 include share etc man pyvenv.cfg CACHEDIR.TAG .gitignore .lock
    .DS_Store""".split()  # noqa: SIM905
)
# These hold source as often as output, so only git can tell.
_OUTPUT = frozenset({"build", "_build", ".build", "dist", "target", "htmlcov"})


def why_skipped(folder: str, config_dir: str) -> str:
    name = os.path.basename(folder)
    if folder == config_dir:
        return "Conn's own folder"
    if os.path.ismount(folder):
        return OTHER_DISK
    if git.git_dir_of(folder):
        return ""
    if name in CACHES:
        return CACHE
    if _holds_only_packages(folder):
        return "" if git.tracks_files_in(folder) else PACKAGES
    if _has(folder, "CACHEDIR.TAG") and not is_environment(folder):
        return "" if git.tracks_files_in(folder) else CACHE
    if name in _OUTPUT and git.ignores(folder) and not git.tracks_files_in(folder):
        return BUILD
    return ""


def is_environment(folder: str) -> bool:
    return folder.endswith("/.venv") or _has(folder, "pyvenv.cfg")


def _holds_only_packages(folder: str) -> bool:
    """Some people keep their scripts in the folder of their virtual environment."""
    parent, name = os.path.split(folder)
    if name in _PACKAGES or (name in ("lib", "lib64") and _has(parent, "pyvenv.cfg")):
        return True
    try:
        return is_environment(folder) and (
            _has(folder, "conda-meta") or _IN_AN_ENVIRONMENT.issuperset(os.listdir(folder))
        )
    except OSError:
        return False


def _has(folder: str, name: str) -> bool:
    return os.path.lexists(f"{folder}/{name}")
