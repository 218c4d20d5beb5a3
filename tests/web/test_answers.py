"""Which card an answer reaches, and what the page says came of it."""

from playwright.sync_api import expect

from tests.web.steps import button, doomed, press_on_card, relay


def fill(world, entries):
    for number in range(1, entries):
        world.write(f"old/{number}")


def test_the_outline_moves_on_after_an_answer_and_goes_with_a_card_that_leaves(world, page):
    # Their names run against their age, and the page meets sessions by name.
    sessions = {name: world.start(name=name) for name in "edcba"}
    folders = {name: doomed(world, session.agent(), name)[0] for name, session in sessions.items()}
    lines, outlined = page.locator(".card .line"), page.locator(".current .line")
    toast = page.locator("#toast")
    for look_again in (page.reload, lambda: None):
        expect(lines).to_have_text([f"rm -r {name}" for name in sessions])
        expect(outlined).to_have_text("rm -r e")
        look_again()

    page.keyboard.press("j")
    press_on_card(page, "y")
    expect(toast).to_have_text("Approved and run in d: rm -r d")
    expect(outlined).to_have_text("rm -r c")

    press_on_card(page, "r")
    expect(page.get_by_label("Reason")).to_be_focused()
    page.keyboard.type("not ")
    sessions["c"].owner("take_control")
    expect(toast).to_contain_text("No longer waiting in c: rm -r cYour reason was not sent.")
    page.keyboard.type("just yet, in 2 days?")
    expect(page.locator(".card.armed")).to_have_count(3)
    page.keyboard.press("y")
    expect(toast).to_contain_text("No card is outlined")
    expect(outlined).to_have_count(0)
    expect(page.locator("nav [aria-current]")).to_have_text("Sessions")

    page.keyboard.press("j")
    expect(outlined).to_have_text("rm -r b")
    page.keyboard.press("j")
    press_on_card(page, "n")
    expect(toast).to_contain_text("Refused in a: rm -r a")
    expect(outlined).to_have_text("rm -r b")
    sessions["b"].decide("refuse")
    expect(lines).to_have_text(["rm -r e"])
    expect(outlined).to_have_count(0)
    assert [name for name, folder in folders.items() if not folder.exists()] == ["d"]


def test_a_card_that_changes_is_drawn_and_armed_again(world, console, tab):
    session = world.start("--mode", "observe", admit="ask")
    agent = session.agent()
    admission = agent.later("snapshot")
    tab.clock.install(time=0)
    tab.goto(console.link)
    card, armed = tab.locator(".card"), tab.locator(".card.armed")
    expect(armed).to_contain_text("It could read this terminal.")
    expect(card).not_to_contain_text("has changed")

    # The key is pressed on the old words, and would count on the new ones.
    tab.clock.pause_at(3600)
    tab.keyboard.press("y")
    session.owner("set_mode", mode="autopilot")
    expect(card).to_contain_text("run the commands")
    expect(card).to_contain_text("This card has changed")
    tab.clock.run_for(490)
    assert armed.count() == 0 and not admission.done()
    tab.clock.resume()
    press_on_card(tab, "y")
    expect(tab.locator("#toast")).to_have_text("Admitted in main: agent tester")

    doomed(world, agent)
    for count in (10, 20):
        fill(world, count)
        expect(armed).to_contain_text(f"{count} entries")
    # This change leaves the card its size.
    tab.clock.pause_at(7200)
    fill(world, 40)
    expect(card).to_contain_text("40 entries")
    assert armed.count() == 0


def test_the_page_says_that_a_line_did_not_run_and_why(world, console, tab):
    session = world.start()
    agent, toast = session.agent(), tab.locator("#toast")
    revisions = [-1]

    def answer_an_older_card_once(call):
        if call.get("op") == "decide" and revisions:
            assert call["args"]["revision"] == 0
            call["args"]["revision"] = revisions.pop()
        return call

    relay(tab, up=answer_an_older_card_once)
    tab.goto(console.link)
    folder, pending = doomed(world, agent)
    button(tab, "Approve").click()
    expect(toast).to_contain_text("Not answered in main: rm -r oldThat card has just changed")

    folder.rename(world.work / "elsewhere")
    world.write("old/data.csv")
    press_on_card(tab, "y")
    expect(toast).to_contain_text("Did not run in main: rm -r old")
    assert agent.wait(pending)["reason"].lower() in toast.inner_text().lower()
    expect(toast).not_to_contain_text("Approved")
    assert folder.exists()


def test_a_card_that_asks_again_keeps_the_outline(world, console, tab):
    first, second = world.start(name="one"), world.start(name="two")
    folder, _ = doomed(world, first.agent())
    doomed(world, second.agent(), "other")

    def grow(call):
        if call.get("op") == "decide":
            # It grows again just after a count, so that the next count is the approval's own.
            fill(world, 5)
            first.until(lambda: "5 entries" in str(first.card()))
            call["args"]["revision"] = first.card()["revision"]
            fill(world, 10)
        return call

    relay(tab, up=grow)
    tab.goto(console.link)
    press_on_card(tab, "y")
    expect(tab.locator("#toast")).to_contain_text(
        "What its card said no longer holds. Its card asks again."
    )
    expect(tab.locator(".current.armed")).to_contain_text("10 entries")
    assert folder.exists()


def test_a_host_of_an_earlier_release_is_shown_and_no_more_is_claimed(world, console, tab):
    calls = []

    def as_it_was(reply):
        result = reply.get("result", {})
        for card in result.get("cards", ()):
            del card["revision"], card["opened"]
        for runs in result.get("rows", ()):
            runs[:] = [run[:2] for run in runs]
        return {**reply, "result": {}} if "outcome" in result else reply

    relay(tab, up=lambda call: calls.append(call) or call, down=as_it_was)
    session = world.start()
    tab.goto(console.link)
    agent, screen = session.agent(), tab.locator(".screen")
    _, pending = doomed(world, agent)
    press_on_card(tab, "y")
    expect(tab.locator("#toast")).to_contain_text("Approved in main: rm -r old")
    expect(tab.locator("#toast")).to_contain_text("does not tell whether it ran")
    (decided,) = (call["args"] for call in calls if call.get("op") == "decide")
    assert decided == {"id": pending["id"], "decision": "approve", "reason": ""}

    session.run("echo 漢$((1 + 1))")
    expect(screen).to_contain_text("漢2")
    expect(screen).to_contain_text("sends what was shown under Privacy")
    button(tab, "Privacy").click()
    button(tab, "End Privacy").click()
    button(tab, "End and keep").click()
    session.run("echo later")
    expect(screen).to_contain_text("stays hidden")
    expect(tab.locator(".rows")).to_be_empty()
