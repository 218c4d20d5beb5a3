"""What an agent is told, with no PTY."""

import pytest
from msgspec import UNSET, to_builtins

from conn.control.refusal import Refusal
from tests.host.rig import SHELL, with_rig


@with_rig
async def test_a_command_is_running_and_then_finished(rig):
    command = await rig.submit("make")
    rig.start()
    rig.print("\x1b[31mfirst\x1b[0m\r\n")
    running = await rig.result(command)
    assert (running.status, running.output, running.screen) == ("running", "first", UNSET)
    rig.finish("second\n", code=2)
    assert to_builtins(await rig.result(command)) == {
        "id": command.request.id,
        "label": None,
        "reason": None,
        "exit_code": 2,
        "output": "first\nsecond",
        "cwd": rig.cwd,
        "status": "finished",
    }


@with_rig
async def test_a_question_comes_with_the_screen(rig):
    command = await rig.submit("make")
    rig.start()
    rig.print("Proceed? ")
    result = await rig.results.wait_for(command, 60)
    assert result.status == "running" and result.screen[-1] == "Proceed?"


@with_rig
async def test_a_comment_does_not_inherit_the_last_status(rig):
    command = await rig.submit("# nothing")
    rig.finish("\n", code=127)
    assert (await rig.result(command)).exit_code == 0


@with_rig
async def test_a_prompt_with_no_end_gives_no_exit_code(rig):
    command = await rig.submit("make")
    rig.start()
    rig.mark("prompt", SHELL + 1, "zsh", rig.cwd, "")
    result = await rig.result(command)
    assert (result.status, result.exit_code) == ("sent", None)


@with_rig
async def test_a_card_is_pending_and_a_refusal_has_its_reason(rig):
    command = await rig.submit("risky")
    assert (await rig.result(command)).status == "pending"
    rig.owner.decide(command.request.id, "refuse", "not now")
    result = await rig.result(command)
    assert (result.status, result.reason) == ("refused", "the user refused: not now")


@with_rig
async def test_long_output_is_cut_and_can_be_paged_and_searched(rig):
    command = await rig.submit("make")
    rig.start()
    rig.finish("".join(f"row {number}\n" for number in range(1, 5001)))
    output = (await rig.result(command)).output
    assert output.startswith("row 1\n") and output.endswith("row 5000") and "left out" in output
    page = await rig.outlet.page(command, 2500, 2, "", 0)
    assert (page.output, page.next_start, page.total_lines) == ("row 2500\nrow 2501", 2502, 5000)
    assert (await rig.outlet.page(command, 1, 9, "ROW 4999", 0)).output == "4999: row 4999"


@with_rig
async def test_output_under_privacy_is_withheld(rig):
    command = await rig.submit("make")
    rig.start()
    rig.owner.set_privacy(True)
    rig.finish("secret\n")
    with pytest.raises(Refusal, match="private"):
        await rig.result(command)
    rig.owner.set_privacy(False)
    assert (await rig.result(command)).output.strip() == "[output withheld while Privacy was on]"
