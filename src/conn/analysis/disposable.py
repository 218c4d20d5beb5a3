"""What nobody would miss: well-known caches, and scratch files."""

import os
import re

from conn.analysis.action import Impact
from conn.analysis.disk import REMOTE_HOME, Disk, is_within
from conn.analysis.repository import work_tree_of
from conn.analysis.survey import Survey
from conn.tools.arguments import FRESH, UNKNOWN

_CACHE_NAME = (
    r"node_modules|__pycache__|htmlcov|CMakeFiles|CMakeCache\.txt|DerivedData|Thumbs\.db"
    r"|\.(pytest_cache|mypy_cache|ruff_cache|hypothesis|tox|nox|eggs|pytype|pyre|coverage(\..+)?"
    r"|next|nuxt|turbo|vite|svelte-kit|angular|astro|docusaurus|parcel-cache|sass-cache|nyc_output"
    r"|eslintcache|stylelintcache|jekyll-cache|dart_tool|zig-cache|ccache|DS_Store"
    r"|phpunit\.cache|phpunit\.result\.cache|import_linter_cache)"
    r"|.*\.(py[co]|py\[c?od?\]|egg-info|tsbuildinfo|o)"
)
# These paths start at the home directory.
_USER_CACHE = (
    r"/((\.cache|Library/Caches)/(pip|uv|pypoetry|pre-commit|go-build|[yY]arn|pnpm|node-gyp|ccache"
    r"|typescript|composer|Homebrew|ms-playwright|Cypress)|\.npm/_(cacache|npx|logs)"
    r"|\.gradle/caches|\.cargo/registry)(/|$)"
)
_COMPILER_CACHE = r"/target/(debug|release)/incremental(/|$)"
_SYSTEM_CACHES = ("/var/lib/apt/lists", "/var/cache/apt", "/var/cache/apk")
_SECONDS = 0.2


def is_disposable(impact: Impact, disk: Disk) -> bool:
    return not impact.refilled and (is_cache(impact, disk) or _is_scratch(impact, disk))


def is_cache(impact: Impact, disk: Disk) -> bool:
    search = impact.change.path.search
    if search and search.names and all(re.fullmatch(_CACHE_NAME, name) for name in search.names):
        return True
    path = impact.path
    if any(is_within(path, folder) for folder in _SYSTEM_CACHES) or re.search(
        _COMPILER_CACHE, path
    ):
        return True
    home = REMOTE_HOME if impact.change.remote else disk.home
    if is_within(path, home) and re.match(_USER_CACHE, path[len(home) :]):
        return True
    # A cache folder that holds the working directory or the home is not disposable.
    lived_in = [] if impact.change.remote else [disk.real(disk.context.cwd), home]
    names = path.rstrip("/").split("/")
    return any(
        re.fullmatch(_CACHE_NAME, name)
        # A name that ends in ".o" counts only as the last part of the path.
        and (at == len(names) - 1 or not name.endswith(".o"))
        and not any(is_within(folder, "/".join(names[: at + 1])) for folder in lived_in)
        for at, name in enumerate(names)
    )


def _is_scratch(impact: Impact, disk: Disk) -> bool:
    path = impact.path
    roots = [root for root in disk.temporary_folders if is_within(path, root)]
    if not roots or impact.unplaced or path in roots or impact.emptied in roots:
        return False
    # An unknown name may be any file, unless it is in a new folder. Overwriting one is let pass.
    if UNKNOWN in path.partition(FRESH)[0] and impact.change.effect != "overwrite":
        return False
    if impact.change.remote:
        return True
    if is_within(path, disk.home) or work_tree_of(path):
        return False
    if any(is_within(folder, path) for folder in (disk.real(disk.context.cwd), disk.home)):
        return False
    if os.path.islink(path) or not os.path.isdir(path):
        return True
    if not disk.affords():
        return False
    inside = Survey(path, _SECONDS, lambda entry: not re.fullmatch(_CACHE_NAME, entry.name))
    return all(entry.name != ".git" for entry in inside) and inside.complete
