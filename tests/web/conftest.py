import os
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import CONN, need
from tests.support.terminal import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


class Console:
    """A running `conn web --no-open`."""

    def __init__(self, world):
        command = [CONN, "web", "--no-open"]
        self.process = subprocess.Popen(command, env=world.env, stdout=-1, stderr=-1, text=True)
        self.link = self.process.stdout.readline().strip()
        assert self.link, self.process.stderr.read()
        self.url = self.link.partition("?")[0]

    def close(self):
        self.process.terminate()
        assert (*self.process.communicate(), self.process.returncode) == ("", "", 0)


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    """For this folder alone: while Playwright runs, no other test could start an event loop."""
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("browser"))}
    program = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, env=env)


@pytest.fixture
def console(world):
    started = Console(world)
    yield started
    started.close()


@pytest.fixture
def tab(browser):
    """An empty tab of a browser with no cookies. No script may have failed by the end."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    failures = []
    context.on("weberror", lambda failure: failures.append(failure.error))
    yield context.new_page()
    context.close()
    assert failures == []


@pytest.fixture
def page(console, tab):
    tab.goto(console.link)
    expect(tab.locator("nav [aria-current]")).to_have_text("Sessions")
    return tab
