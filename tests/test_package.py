"""Conn as a user installs it, run from outside the checkout: `make test-package`."""

import json
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from conn.version import __version__
from tests.support.agents import McpAgent
from tests.support.programs import need
from tests.support.session import PROMPT, Session
from tests.support.terminal import PATIENCE, Terminal

pytestmark = [pytest.mark.package, pytest.mark.timeout(900, func_only=False)]

CHECKOUT = Path(__file__).parents[1]


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source archive, so that must be whole too."""
    folder = tmp_path_factory.mktemp("dist")
    output(sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The `bin` folder of a new environment. Made before HOME moves, so pip has its settings."""
    source = request.getfixturevalue("wheel") if request.param == "wheel" else None
    folder = tmp_path_factory.mktemp("my environment")
    venv.create(folder, with_pip=True, symlinks=True)
    output(folder / "bin/pip", "install", source or f"git+{CHECKOUT.as_uri()}", cwd=folder)
    return folder / "bin"


@pytest.fixture
def conn(world, installed):
    world.env["PATH"] = f"{installed}:/usr/bin:/bin"
    return str(installed / "conn")


def test_the_wheel_holds_every_file_of_the_package(wheel):
    tracked = output("git", "ls-files", cwd=CHECKOUT / "src").splitlines()
    assert {"conn/py.typed", "conn/policy/rules/packs/git.yaml"} < set(tracked)
    assert set(tracked) <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_main_job(world, conn, shell):
    world.env["SHELL"] = need(shell)
    command = [conn, "--name", "main", "--admit", "all"]
    terminal = world.keep(Terminal(command, cwd=world.work, env=world.env))
    terminal.shows(PROMPT.strip())
    session = Session(world, "main", terminal)
    agent = world.keep(McpAgent({"HOME": str(world.home)}, conn=conn))

    result = agent.run("echo hello; false")
    assert (result["status"], result["output"], result["exit_code"]) == ("finished", "hello", 1)

    key = world.write(world.home / ".ssh/key")
    assert agent.run("rm ~/.ssh/key")["status"] == "denied"
    assert key.exists()

    only_copy = world.write("data/only-copy.csv")
    pending = agent.propose("rm -r data")
    assert session.card()["targets"][0]["path"] == str(only_copy.parent)
    assert only_copy.exists()
    terminal.answer("y")
    assert agent.wait(pending)["exit_code"] == 0
    assert not only_copy.exists()


def test_the_console_has_its_files(world, conn):
    terminal = world.keep(
        Terminal([conn, "web", "--no-open"], cwd=world.work, env=world.env, columns=200)
    )
    terminal.shows("The link works once")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=need("chromium")).new_page()
        answers = []
        page.on("response", answers.append)
        page.goto(terminal.rows[0])
        expect(page.locator("nav [aria-current]")).to_have_text("Sessions", timeout=PATIENCE * 1000)
        assert [answer.url for answer in answers if answer.status >= 400] == []
        assert {".js", ".css"} <= {Path(answer.url).suffix for answer in answers}


def test_the_hook_that_setup_registers_runs(world, conn):
    place = {"cwd": world.work, "env": world.env}
    output(conn, "setup", "cursor", "--hook", **place)
    hooks = json.loads((world.home / ".cursor/hooks.json").read_text())["hooks"]
    event = json.dumps({"command": "git push --force", "cwd": str(world.work)})
    answer = output("sh", "-c", hooks["beforeShellExecution"][0]["command"], input=event, **place)
    assert json.loads(answer)["permission"] == "deny"
    world.env["SHELL"] = need("bash")
    assert "ok       Cursor: hook" in output(conn, "doctor", **place)


def test_the_library_and_every_command_load_from_the_installation(world, conn, installed):
    place = {"cwd": world.work, "env": world.env}
    program = "import conn; print(conn.Judge().check('git push -f').verdict, conn.__file__)"
    assert output("python", "-c", program, **place).startswith(f"confirm {installed.parent}")
    assert output(conn, "--version", **place) == f"conn {__version__}\n"
    assert "doctor" in output(conn, "completion", "bash", **place)
