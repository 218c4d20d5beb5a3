"""The policy file at the start of a session and during it."""

NO_DATE = "deny:\n  - command: date\n    label: no dates\n"


def test_a_missing_policy_is_created_as_a_commented_example(world):
    world.start()
    assert (world.config / "policy.yaml").read_text().startswith("# ")


def test_a_bad_policy_stops_the_start(world):
    world.set_policy("default: allow\nconfrim: []\n")
    terminal = world.terminal("--", "touch", "started", columns=200)
    assert terminal.exit_status() == 2
    terminal.shows("policy.yaml:2: unknown key 'confrim'")
    assert [record["action"] for record in world.log()] == ["policy_load_failed"]
    assert not (world.work / "started").exists()


def test_an_edit_applies_and_a_bad_one_keeps_the_last_policy_with_one_warning(world):
    session = world.start(columns=240)
    agent, terminal = session.agent(), session.terminal
    assert agent.run("date")["status"] == "finished"
    world.set_policy(NO_DATE)
    session.until(lambda: world.log("policy_reloaded"))
    assert agent.run("date")["label"] == "no dates"

    terminal.type("echo half")
    terminal.shows("echo half")
    world.set_policy("deny:\n  - pattern: '('\n    label: broken\n")
    terminal.shows("policy.yaml:2:")
    terminal.until(lambda: terminal.cursor_line == "here$ echo half")
    session.run(" typed")
    assert agent.run("date")["label"] == "no dates"
    assert terminal.text.count("last good policy") == 1
    assert len(world.log("policy_reload_failed")) == 1
    terminal.until(lambda: "policy edit not applied" in terminal.rows[-1])


def test_the_policy_is_read_again_before_every_judgement(world):
    agent = world.start().agent()
    world.set_policy(NO_DATE + "require_intent: false\n")
    assert agent.run("date", intent="")["status"] == "denied"


def test_a_new_session_says_where_the_rules_of_a_deleted_policy_are(world):
    world.set_policy("default: allow")
    agent = world.start().agent()
    world.set_policy(NO_DATE)
    assert agent.run("date")["status"] == "denied"
    (world.config / "policy.yaml").unlink()
    terminal = world.start(name="second", columns=400).terminal
    [aside] = world.config.glob("policy.deleted-*.yaml")
    terminal.shows(f"the first-run policy is in force. Your rules are in {aside}.")
    assert aside.read_text() == NO_DATE
    assert (world.config / "policy.yaml").read_text().startswith("# ")
