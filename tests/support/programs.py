"""Finding the real programs that tests drive."""

import os
import shutil
import sys
from pathlib import Path

import pytest

CONN = str(Path(sys.executable).with_name("conn"))
# Programs that no system package offers are installed here by `.ci/run`.
TOOLS = Path(__file__).parents[2] / ".cache" / "tools"


def missing(what):
    """Skip the test for want of `what`; in CI nothing may be missing."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def need(program):
    """Return the path of `program`, or skip."""
    folders = [os.environ["PATH"], "/usr/sbin", Path(sys.executable).parent, TOOLS / "bin"]
    return shutil.which(program, path=os.pathsep.join(map(str, folders))) or missing(program)
