import pytest

from tests.support.place import shared

__all__ = ["shared"]


@pytest.fixture(scope="module", autouse=True)
def home(tmp_path_factory):
    """These tests change nothing there, so they share a scratch HOME."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(path := tmp_path_factory.mktemp("home")))
        yield path
