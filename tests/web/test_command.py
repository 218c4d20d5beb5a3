"""`conn web`, and `w` in the control menu."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.terminal import eventually


@pytest.fixture
def opened(world):
    """Stands in for the desktop's browser, and gives the addresses that it was asked to open."""
    record = world.write(world.root / "opened", "")
    program = world.write(world.root / "browser", f'#!/bin/sh\necho "$@" >> {record}\n')
    program.chmod(0o700)
    world.env["BROWSER"] = str(program)
    return lambda count: eventually(lambda: record.read_text().splitlines()[count - 1 : count])[0]


def hurried(world, **seconds):
    """Start `conn web` with no terminal, and with less patience."""
    code = (
        f"from conn.web import launch; vars(launch).update({seconds});"
        "from conn.cli.main import main; raise SystemExit(main(['web']))"
    )
    command = [sys.executable, "-P", "-c", code]
    process = subprocess.Popen(command, env=world.env, stdout=-1, stderr=-1, text=True)
    world.keep(contextlib.ExitStack()).callback(process.kill)
    return process


def test_w_opens_one_console_through_a_private_file(world, opened, tab):
    session = world.start()
    host = psutil.Process(session.status["host_pid"])

    def consoles():
        return [child for child in host.children() if child.pid != session.status["pid"]]

    addresses = set()
    for count in (1, 2):
        session.terminal.menu("w")
        file = Path(urlsplit(opened(count)).path)
        assert file.stat().st_mode & 0o777 == 0o600
        key = re.search(r"key=([\w-]+)", file.read_text())[1]
        for process in host.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                assert key not in str((process.cmdline(), process.environ()))

        tab.context.clear_cookies()
        tab.goto(opened(count))
        expect(tab.get_by_label("Session main")).to_be_visible()
        tab.reload()
        expect(tab.get_by_label("Session main")).to_be_visible()
        addresses.add(tab.url)
        eventually(lambda file=file: not file.exists() and len(consoles()) == 1)
        assert key not in f"{session.terminal.received}{world.log()}{opened(count)}"
    assert len(addresses) == 1


def test_with_no_browser_it_fails_and_prints_no_link(world):
    session = world.start()
    session.terminal.menu("w")
    session.terminal.shows("No browser opened")
    result = world.conn("web")
    assert (result.returncode, result.stdout) == (2, "")
    assert "conn web --no-open" in result.stderr and "http" not in result.stderr
    assert [path.name for path in (world.config / "run").iterdir()] == ["main"]


def test_it_fails_when_the_browser_never_comes(world, opened):
    process = hurried(world, ARRIVAL_SECONDS=0.5)
    assert "conn web --no-open" in process.communicate()[1]
    assert process.returncode == 2
    assert not Path(urlsplit(opened(1)).path).exists()


def test_with_no_terminal_it_ends_some_time_after_its_last_page(world, opened, tab):
    process = hurried(world, UNWANTED_SECONDS=3)
    tab.goto(opened(1))
    expect(tab.get_by_text("No session is running")).to_be_visible()
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(4)
    tab.close()
    assert (*process.communicate(timeout=30), process.returncode) == ("", "", 0)


def test_in_a_terminal_it_serves_until_ctrl_c_and_a_second_one_joins_it(world):
    terminal = world.terminal("web", "--no-open", columns=120)
    terminal.shows("Ctrl-C ends the console")
    url, key = terminal.rows[0].split("?")
    second = world.conn("web", "--no-open")
    assert second.returncode == 0
    assert second.stdout.startswith(f"{url}?") and key not in second.stdout
    assert "console" not in world.conn("ls").stdout
    terminal.type("\x03")
    assert terminal.exit_status() == 0
    assert list((world.config / "run").iterdir()) == []


def test_a_suspended_console_is_reported_and_a_killed_one_replaced(world):
    terminal = world.terminal("web", "--no-open")
    terminal.shows("Ctrl-C ends the console")
    psutil.Process(terminal.process.pid).suspend()
    assert "does not answer" in hurried(world, ANSWER_SECONDS=0.5).communicate()[1]
    terminal.process.kill()
    terminal.exit_status()
    terminal = world.terminal("web", "--no-open")
    terminal.shows("Ctrl-C ends the console")
    terminal.close()
    assert terminal.process.wait(30) == 0


def test_inside_a_session_it_refuses(world, opened):
    session = world.start(columns=120)
    for line in ("conn web --no-open", "env -u CONN_SESSION conn web"):
        session.run(line)
        assert world.log("exec_end")[-1]["exit_code"] == 2
    session.terminal.shows("Ctrl-] then w")
    assert "http" not in session.terminal.text
    assert (world.root / "opened").read_text() == ""
