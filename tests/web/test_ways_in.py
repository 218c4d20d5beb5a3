"""The ways to the page that pass through other programs: the desktop's browser, and ssh."""

import contextlib
import os
import re
import shlex
import socket
import subprocess
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.programs import CONN, need
from tests.support.sshd import PROMPT, Sshd
from tests.support.terminal import Terminal, eventually
from tests.web.steps import button, doomed


def test_chromium_started_on_the_forwarding_file_arrives_at_the_page(world, browser):
    profile = world.root / "profile"
    options = ["--headless", "--no-sandbox", "--remote-debugging-port=0", "--no-first-run"]
    # It is to reach nothing but the console.
    options += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    command = [need("chromium"), *options, f"--user-data-dir={profile}", "%s"]
    world.env["BROWSER"] = shlex.join(command)
    session = world.start()
    session.terminal.menu("w")

    address = profile / "DevToolsActivePort"
    port = eventually(lambda: address.exists() and address.read_text().split())[0]
    started = browser.browser_type.connect_over_cdp(f"http://127.0.0.1:{port}")
    with contextlib.closing(started):
        (context,) = started.contexts
        page = context.pages[0] if context.pages else context.wait_for_event("page")
        agent = session.agent()
        folder, pending = doomed(world, agent)
        button(page, "Approve").click()
        assert agent.wait(pending)["exit_code"] == 0 and not folder.exists()
        assert "key" not in page.url
        eventually(lambda: not list(world.config.glob("run/.console/open-*")))


def test_the_console_works_through_a_port_that_ssh_forwards(world, browser):
    session, sshd = world.start(), world.keep(Sshd(world.root))
    login = world.keep(Terminal(sshd.command, cwd=world.work, env=world.env, columns=200))
    login.shows(PROMPT.strip())
    login.type(f"HOME={world.home} {CONN} web --no-open\r")
    login.shows("Ctrl-C ends the console")
    link = re.search(r"http://\S+", login.text)[0]

    far = urlsplit(link).netloc
    with socket.create_server(("127.0.0.1", 0)) as free:
        near = free.getsockname()
    here = "{}:{}".format(*near)
    forward = [*sshd.command[:-2], "-N", "-L", f"{here}:{far}", sshd.command[-1]]
    tunnel = subprocess.Popen(forward, env=world.env, stdin=subprocess.DEVNULL)
    world.keep(contextlib.ExitStack()).callback(lambda: (tunnel.kill(), tunnel.wait()))

    def is_forwarded():
        with socket.socket() as probe:
            return probe.connect_ex(near) == 0

    eventually(is_forwarded)
    # Both ends are one machine, where the port is taken. So this browser is led to the tunnel.
    laptop = browser.browser_type.launch(
        executable_path=need("chromium"),
        args=[f"--host-resolver-rules=MAP {far} {here}"],
        env={"PATH": os.environ["PATH"], "HOME": str(sshd.home)},
    )
    page = world.keep(laptop).new_page()
    assert page.goto(link.replace(far, here)).status == 403
    expect(page.locator("body")).to_contain_text("forward the same port number")

    page.goto(link)
    agent = session.agent()
    folder, pending = doomed(world, agent)
    button(page, "Approve").click()
    assert agent.wait(pending)["exit_code"] == 0 and not folder.exists()
    expect(page.locator(".screen")).to_contain_text("rm -r old")

    tunnel.terminate()
    expect(page.get_by_text("The console is not connected")).to_be_visible()
    login.type("\x03")
    eventually(lambda: not (world.config / "run/.console").exists())
