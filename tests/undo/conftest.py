import pytest

from tests.support.project import Project


@pytest.fixture
def project(home):
    made = Project(home.resolve())
    yield made
    errors = made.config / "errors.log"
    assert not errors.exists(), errors.read_text()


@pytest.fixture(params=["watched", "walked"])
def either(request, project, monkeypatch):
    """The project under inotify, and as on a system that has none."""
    if request.param == "walked":
        monkeypatch.setenv("CONN_UNDO_WALK", "1")
    return project
