"""Changed files, their diff and Undo in the Timeline."""

from playwright.sync_api import expect

from tests.support.project import Project


def test_a_command_is_read_undone_and_redone(world, page):
    project = Project(world.home, "work")
    page.get_by_role("link", name="Timeline").click()
    world.start().agent().run("echo '<b>bold</b>' | tee -a notes.txt '<i>.txt'")
    changes = page.locator(".changes")
    changes.get_by_text("1 modified, 1 created").click()
    expect(changes.locator(".files code")).to_have_text(["<i>.txt", "notes.txt"])
    expect(changes.locator(".diff .added")).to_have_text(["+<b>bold</b>"] * 2)
    for verb, content in (("Undo", "notes.txt\n"), ("Redo", "notes.txt\n<b>bold</b>\n")):
        changes.get_by_role("button", name=f"{verb}…").click()
        changes.get_by_role("button", name=f"{verb} 2 paths").click()
        expect(changes.get_by_role("status")).to_contain_text(f"{verb}ne: ")
        assert project.read("notes.txt") == content


def test_a_hooks_command_whose_file_changed_since(world, page):
    project = Project(world.home, "work")
    world.through_hook("echo more >> notes.txt")
    project.write("notes.txt", "mine")
    page.get_by_role("link", name="Timeline").click()
    page.get_by_text("1 modified").click()
    page.get_by_role("button", name="Undo…").click()
    expect(page.locator(".changes .files")).to_contain_text("changed since")
    page.get_by_role("button", name="Include what changed since").click()
    page.get_by_role("button", name="Undo 1 path").click()
    expect(page.locator(".changes .tag")).to_have_text("undone")
    assert project.read("notes.txt") == "notes.txt\n"


def test_a_card_says_whether_it_can_be_undone(world, page):
    Project(world.home, "work")
    world.start().agent().propose("rm notes.txt")
    expect(page.locator(".card .done")).to_have_text("can be undone")
