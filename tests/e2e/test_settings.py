"""`settings.yaml`."""

import pytest

from conn.policy.rules.load import PolicyError
from conn.settings import Settings, load_settings


@pytest.mark.parametrize(
    ("data", "history"),
    [
        (b"", False),
        (b"# agent_history: true\n", False),
        (b"---\n", False),
        (b"agent_history: true", True),
        (b"\xef\xbb\xbfagent_history: Yes  # mine\r\n", True),
        ("agent_history: 'true'\n".encode("utf-16"), True),
    ],
)
def test_a_file_as_people_save_it(home, data, history):
    (home / "settings.yaml").write_bytes(data)
    assert load_settings(str(home)) == Settings(agent_history=history)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("\nagent-history: true", ":2: unknown key 'agent-history' .did you mean 'agent_history'"),
        ("agent_history: sometimes", ":1: 'agent_history' must be true or false"),
        ("agent_history:true", ":1: the settings must be 'key: value' lines"),
        ("agent_history: on\nagent_history: off", ":2: duplicate key"),
    ],
)
def test_a_mistake_is_placed(home, text, error):
    (home / "settings.yaml").write_text(text)
    with pytest.raises(PolicyError, match=f"settings.yaml{error}"):
        load_settings(str(home))


def test_a_broken_file_stops_the_start(world):
    world.write(world.config / "settings.yaml", "history: true")
    terminal = world.terminal()
    assert terminal.exit_status() != 0
    assert "unknown key 'history'" in "".join(terminal.rows)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_an_edit_holds_at_once_and_a_broken_one_changes_nothing(world, shell):
    session = world.start(shell=shell, columns=200)
    agent = session.agent()
    agent.run("echo first")
    world.write(world.config / "settings.yaml", "agent_history: true")
    agent.run("echo second")
    world.write(world.config / "settings.yaml", "agent_history: [")
    agent.run("echo third")
    session.terminal.shows("settings.yaml")
    session.run("history > listed")
    listed = (world.work / "listed").read_text()
    assert [word in listed for word in ("first", "second", "third")] == [False, True, True]
