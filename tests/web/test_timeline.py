import json

import psutil
from playwright.sync_api import expect

from conn.audit.log import AuditLog
from tests.web.steps import button, doomed


def test_commands_show_as_they_happen_and_can_be_found(world, page):
    session = world.start()
    agent = session.agent("claude")
    page.get_by_role("link", name="Timeline").click()
    expect(page.get_by_text("The policy asked nothing")).to_be_visible()
    agent.run("ls nowhere", "Look for the archive")
    for name, decision in (("kept", "refuse"), ("gone", "approve")):
        _, pending = doomed(world, agent, name)
        session.decide(decision)
        agent.wait(pending)
    session.run("echo mine")

    rows, lines = page.locator("#entries .command"), page.locator("#entries pre")
    wanted = [
        ("echo mine", "you", "exit 0"),
        ("rm -r gone", "confirm: recursive delete", "approved", "by you", "exit 0"),
        ("rm -r kept", "Drop the old data", "refused", "by you"),
        ("ls nowhere", "claude", "Look for the archive", "allow", "by the policy", "exit 2"),
    ]
    for _ in ("as they were written", "and read back"):
        for at, texts in enumerate(wanted):
            for text in texts:
                expect(rows.nth(at)).to_contain_text(text)
        page.reload()

    button(page, "recursive delete: 1 approved, 1 refused").click()
    expect(lines).to_have_text(["rm -r gone", "rm -r kept"])
    button(page, "Stop filtering by recursive delete").click()
    page.get_by_label("Search the log").fill("ARCHIVE ls")
    expect(lines).to_have_text(["ls nowhere"])
    page.get_by_label("Verdict").select_option("deny")
    expect(page.get_by_text("No entry matches.")).to_be_visible()
    page.get_by_label("Search the log").fill("")
    page.get_by_label("Verdict").select_option("")
    page.get_by_label("Actor").select_option("You")
    expect(lines).to_have_text(["echo mine"])

    AuditLog(str(world.config)).write("other", "human", "human_exec", id="1", cmd="uptime")
    expect(lines).to_have_text(["uptime", "echo mine"])
    page.get_by_label("Session", exact=True).select_option("other")
    expect(lines).to_have_text(["uptime"])


def test_the_chart_counts_what_was_put_to_the_person(world, page):
    log = AuditLog(str(world.config))

    def write(label, outcome, decided_by, action="exec", verdict="confirm"):
        fields = {"verdict": verdict, "label": label, "outcome": outcome, "decided_by": decided_by}
        log.write("main", "agent:a", action, cmd="x", **fields)

    page.get_by_role("link", name="Timeline").click()
    expect(page.get_by_text("Nothing is recorded yet.")).to_be_visible()
    write("rare", "refused", "human")
    write("common", "ran", "human")
    write("common", "ran", "session_allow")
    write("common", "expired", "conn")
    write("common", "asked", None, action="hook")
    write("never", "denied", "policy", verdict="deny")
    expect(page.locator(".bar")).to_have_text(["common3", "rare1"])
    expect(button(page, "common: 1 approved, 2 no recorded answer")).to_be_visible()


def test_a_long_log_opens_without_being_read_and_is_searched_to_its_start(world, console, page):
    def records(first, last):
        record = {"ts": "2020-01-01T00:00:00Z", "actor": "human", "action": "human_exec"}
        form = json.dumps(record | {"cmd": "echo n%d."}) + "\n"
        return "".join(form % number for number in range(first, last))

    world.write(world.config / "audit-000001.jsonl", records(0, 50_000))
    odd = {"action": "exec", "ts": 5, "cmd": ["\x1b[2J"], "label": {}, "outcome": "a b"}
    log = world.write(world.config / "audit.jsonl", records(50_000, 100_000))
    log.write_text(f'{log.read_text()}{{"torn\n{json.dumps(odd)}\n')
    server = psutil.Process(console.process.pid)
    before = server.io_counters().read_chars

    page.get_by_role("link", name="Timeline").click()
    lines = page.locator("#entries pre")
    expect(lines.nth(1)).to_have_text("echo n99999.")
    expect(page.get_by_text("The policy asked nothing")).to_be_visible()
    assert server.io_counters().read_chars - before < log.stat().st_size / 10
    assert lines.count() == 60

    page.locator("#timeline-end").scroll_into_view_if_needed()
    expect(lines.nth(60)).to_have_text("echo n99940.")
    page.get_by_label("Search the log").fill("n7.")
    expect(lines).to_have_text(["echo n7."])
