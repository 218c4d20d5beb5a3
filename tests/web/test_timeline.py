import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor

import psutil
from playwright.sync_api import expect

from conn.audit.log import AuditLog
from conn.web.chart import prompts
from conn.web.timeline import Filter, Timeline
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
    page.get_by_label("Actor").select_option("human")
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


def test_a_long_log_gives_its_first_rows_unread_and_is_searched_to_its_start(world, page):
    def records(first, last):
        record = {"ts": "2020-01-01T00:00:00Z", "actor": "human", "action": "human_exec"}
        form = json.dumps(record | {"cmd": "echo n%d."}) + "\n"
        return "".join(form % number for number in range(first, last))

    world.write(world.config / "audit-000001.jsonl", records(0, 50_000))
    odd = {"action": "exec", "ts": 5, "cmd": ["\x1b[2J"], "label": {}, "outcome": "a b"}
    log = world.write(world.config / "audit.jsonl", records(50_000, 100_000))
    log.write_text(f'{log.read_text()}{{"torn\n{json.dumps(odd)}\n')
    before = psutil.Process().io_counters().read_chars
    timeline = Timeline(str(world.config), Filter())
    # Playwright has this thread's event loop.
    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, timeline.older()).result()["more"]
    timeline.close()
    assert psutil.Process().io_counters().read_chars - before < log.stat().st_size / 10

    page.get_by_role("link", name="Timeline").click()
    lines = page.locator("#entries pre")
    expect(lines.nth(1)).to_have_text("echo n99999.")
    expect(page.get_by_text("The policy asked nothing")).to_be_visible()
    assert lines.count() == 60

    page.locator("#timeline-end").scroll_into_view_if_needed()
    expect(lines.nth(60)).to_have_text("echo n99940.")
    page.get_by_label("Search the log").fill("n7.")
    expect(lines).to_have_text(["echo n7."])


def approve(log, cmd, actor="agent:claude", session="main", **fields):
    usual = {"verdict": "confirm", "label": "risky", "outcome": "ran", "decided_by": "human"}
    log.write(session, actor, "exec", id=cmd, cmd=cmd, **usual | fields)


def bury(log):
    """Write more entries than the page loads at first."""
    for _ in range(150):
        log.write("main", "conn", "policy_reloaded")


def row_of(page, cmd):
    return page.locator("#entries .command", has=page.get_by_text(cmd, exact=True))


def test_a_row_tells_what_became_of_its_line_whenever_that_is_written(world, page):
    log = AuditLog(str(world.config))
    approve(log, "slow")
    approve(log, "buried")
    bury(log)
    for cmd in ("early", "late", "missing"):
        approve(log, cmd)
    log.write("main", "conn", "exec_withdrawn", id="early", partly=False)
    approve(log, "drop", outcome="refused", reason="the user refused: not <b>today</b>")
    page.get_by_role("link", name="Timeline").click()
    expect(row_of(page, "early")).to_contain_text("taken back: the program did not read it")
    expect(row_of(page, "drop")).to_contain_text("your reason: not <b>today</b>")
    expect(row_of(page, "late")).to_contain_text("approved")
    expect(row_of(page, "slow")).to_have_count(0)

    log.write("main", "agent:claude", "exec_end", id="slow", exit_code=3, duration=200)
    log.write("main", "conn", "exec_withdrawn", id="buried", partly=False)
    log.write("main", "conn", "exec_withdrawn", id="late", partly=True)
    expect(row_of(page, "late")).to_contain_text("partly taken back")
    expect(button(page, "risky: 2 approved, 1 refused, 3 taken back")).to_be_visible()
    for loaded in (120, 156):
        page.locator("#timeline-end").scroll_into_view_if_needed()
        expect(page.locator("#entries li").nth(loaded - 1)).to_be_attached()
    expect(row_of(page, "slow").locator(".exit")).to_have_text("exit 33 min")
    for cmd in ("early", "late", "buried"):
        expect(row_of(page, cmd).locator(".outcome")).to_have_text("withdrawnby Conn")

    lines, search = page.locator("#entries pre"), page.get_by_label("Search the log")
    search.fill("exit")
    expect(lines).to_have_text(["slow"])
    approve(log, "newest")
    log.write("main", "agent:claude", "exec_end", id="newest", exit_code=0)
    expect(lines).to_have_text(["newest", "slow"])
    log.write("main", "agent:claude", "exec_end", id="missing", exit_code=127)
    expect(lines).to_have_text(["newest", "missing", "slow"])
    search.fill(row_of(page, "missing").inner_text().replace("\n", " "))
    expect(lines).to_have_text(["missing"])

    approve(log, "unread")
    search.fill("approved by you")
    expect(lines).to_have_text(["unread", "newest", "missing", "slow"])
    log.write("main", "conn", "exec_withdrawn", id="unread", partly=False)
    expect(lines).to_have_text(["newest", "missing", "slow"])


def test_filters_reach_the_whole_log_and_survive_a_reload(world, page):
    log = AuditLog(str(world.config))
    approve(log, "by codex", "agent:codex", "ended", verdict="deny", outcome="denied")
    approve(log, "counted")
    approve(log, "not asked", decided_by="session_allow")
    with open(log.path, "a") as file:
        for ts in ("2001-01-01T00:00:00Z", "0001-01-01T00:00:00+14:00", None):
            asked = {"verdict": "confirm", "label": "risky", "outcome": "refused"}
            print(json.dumps({"ts": ts, "action": "exec", "cmd": "old"} | asked), file=file)
    bury(log)
    page.get_by_role("link", name="Timeline").click()
    lines = page.locator("#entries pre")
    wanted = {"Actor": "agent:codex", "Session": "ended", "Verdict": "deny"}
    for name, value in wanted.items():
        page.get_by_label(name, exact=True).select_option(value)
        expect(lines).to_have_text(["by codex"])
    page.get_by_label("Search the log").fill("deny")
    page.get_by_label("Period").select_option("30")
    page.reload()
    expect(lines).to_have_text(["by codex"])
    for name, value in (wanted | {"Search the log": "deny", "Period": "30"}).items():
        expect(page.get_by_label(name, exact=True)).to_have_value(value)

    button(page, "risky: 1 approved").click()
    expect(lines).to_have_text(["counted"])
    page.reload()
    expect(lines).to_have_text(["counted"])
    expect(button(page, "Stop filtering by risky")).to_contain_text("last 30 days")


def test_the_chart_reads_rotated_files_that_were_written_in_its_period(home):
    config = home / ".conn"
    log = AuditLog(str(config))
    for number in (1, 2):
        approve(log, "x", label=f"file {number}")
        os.rename(log.path, config / f"audit-00000{number}.jsonl")
    os.utime(config / "audit-000002.jsonl", (0, 0))
    assert prompts(str(config), 1) == {"labels": [{"label": "file 1", "answers": {"approved": 1}}]}


def test_odd_names_and_lines_are_shown_for_what_they_are(world, page):
    log, long = AuditLog(str(world.config)), "a-very-long-name-" * 4
    approve(log, "\n\n  first\n2\n3\n4\n5", f"agent:{long}", f"{long}2", label=long * 2)
    approve(log, "posing", "agent:You ")
    log.write("main", "human", "human_exec", id="h", cmd="mine")
    page.get_by_role("link", name="Timeline").click()
    expect(page.locator("#entries summary")).to_have_text("first")
    expect(page.locator("#entries .who > :first-child")).to_have_text(["you", "agent:You", long])
    expect(page.locator("#entries .owner")).to_have_count(1)
    for name in (long, f"{long}2"):
        expect(page.locator("#entries").get_by_title(name, exact=True)).to_be_visible()

    page.set_viewport_size({"width": 390, "height": 800})
    button(page, f"{long * 2}: 1 approved").click()
    expect(page.locator("#entries li")).to_have_count(1)
    for part in ("#timeline", "#label-filter"):
        assert page.locator(part).evaluate("part => part.scrollWidth <= part.clientWidth")


def test_an_exit_code_is_searched_for_as_a_whole(world, page):
    log = AuditLog(str(world.config))
    for code in (0, 1, 127):
        log.write("main", "human", "human_exec", id=str(code), cmd=f"job1 {code}")
        log.write("main", "human", "exec_end", id=str(code), exit_code=code, duration=0.1)
    page.get_by_role("link", name="Timeline").click()
    page.get_by_role("searchbox").first.fill("job1 exit 1")
    expect(page.locator("#entries pre")).to_have_text(["job1 1"])
