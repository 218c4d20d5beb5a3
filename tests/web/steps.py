"""What a person does on the page."""

from playwright.sync_api import expect


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def press_on_card(page, key):
    expect(page.locator(".card.current.armed")).to_be_visible()
    page.keyboard.press(key)


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


def doomed(world, agent, name="old", intent="Drop the old data"):
    """Have the agent ask to delete a folder. Returns the folder and the pending result."""
    folder = world.write(f"{name}/data.csv").parent
    return folder, agent.propose(f"rm -r {name}", intent)
