"""Reading a policy file, and following it as it is edited."""

import os

import pytest

from conn.policy.rules.load import (
    PolicyError,
    create_if_missing,
    first_run_policy,
    load_policy,
    pack_names,
    parse_policy,
    policy_in,
)
from conn.policy.rules.reload import PolicyWatcher

RULE = "deny:\n  - pattern: 'café'\n    label: 'no café'\ndefault: allow\n"


def rule(label):
    return f"deny: [{{pattern: a, label: {label}}}]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the policy is empty"),
        ("# only a comment\n", ":1: the policy is empty"),
        ("default: allow\nconfrim: []", ":2: unknown key 'confrim' (did you mean 'confirm'?)"),
        ("deny: []\ndeny: []", ":2: duplicate key 'deny' (first on line 1)"),
        ("deny:\n- label: a", ":2: the rule matches nothing"),
        ("deny:\n- pattern: a", ":2: the rule has no 'label'"),
        ("deny:\n- args: a\n  label: a", ":2: 'args' needs a 'command'"),
        ("deny:\n- label: a\n  pattern: '('", ":3: bad regex in 'pattern': unclosed group"),
        ("deny:\n- label: a\n  pattern: '(?=a)'", ":3: bad regex in 'pattern': look-around"),
        ('deny:\n- label: a\n  pattern: "\\bx"', ":3: 'pattern' holds a control character"),
        ("deny:\n- label: a\n  pattern: ‘rm’", ":3: 'pattern' is in typographic quotes"),
        ("deny:\n- label: a\n  command: git push", ":3: 'command' is one name"),
        ("deny:\n- label: a\n  effect: remove", ":3: 'effect' cannot be 'remove'"),
        ("deny:\n\t- pattern: a", "indent with spaces"),
        ("deny:\n- label: a\n  command: rm.", ":3: 'rm.' is not the name of a command"),
        ("deny:\n- label: a\n  command: ｒｍ", ":3: 'ｒｍ' is not in plain letters; write 'rm'"),
        ("deny:\n- label:\xa0a\n  command: rm", "no-break space"),
        ("```yaml\ndefault: allow\n```", "take out the ``` lines"),
        ("default: ask", ":1: 'default' cannot be 'ask'"),
        ("look_inside: maybe", ":1: 'look_inside' must be true or false"),
        ("protected: ~/.ssh", ":1: 'protected' must be a list"),
        ("include: [gti]", "did you mean 'git'?"),
        ("include: [git]\ndrop: [force psuh]", "did you mean 'force push'?"),
        ("default: allow\n---\ndefault: deny", "invalid YAML"),
        (b"default: allow\n# caf\xe9\n", ":2: "),
    ],
)
def test_a_fault_names_its_line_and_cause(text, message):
    with pytest.raises(PolicyError, match=r"^p\.yaml:\d") as error:
        parse_policy(text, "p.yaml")
    assert message in str(error.value)


@pytest.mark.parametrize(
    "data",
    [
        RULE.encode("utf-8-sig"),
        RULE.encode("utf-16"),
        RULE.replace("\n", "\r\n").encode(),
        RULE.replace("allow", "Allow").encode(),
        RULE.replace("é", "e\u0301").encode(),
        f"---\n{RULE}confirm:\nunattended: deny\n".encode(),
    ],
    ids=["BOM", "UTF-16", "CRLF", "capital", "decomposed accent", "empty list and old key"],
)
def test_ordinary_ways_of_saving(shared, data):
    assert shared.judge("echo café", data).verdict == "deny"
    assert shared.judge("echo cafe\u0301", data).verdict == "deny"
    assert shared.judge("echo tea", data).verdict == "allow"


def test_a_file_without_the_additions_has_them_off():
    policy = parse_policy(RULE, "p.yaml")
    assert (policy.look_inside, len(policy.rules)) == (False, 1)
    assert (policy.opaque, policy.isolate_dangerous, policy.require_intent) == (
        "confirm",
        True,
        True,
    )


def test_a_pack_rule_can_be_dropped_or_overridden(shared):
    assert shared.says("git push -f", "include: [git]\ndrop: [Force push]") == "allow"
    own = "include: [git]\nconfirm: [{command: git, args: ^push, label: mine}]"
    assert shared.says("git push -f", own) == "confirm: mine"


def test_the_first_run_policy_includes_every_pack():
    assert sorted({rule.pack for rule in first_run_policy().rules}) == pack_names()


def test_a_missing_file_is_created_and_an_existing_one_kept(home):
    path = home / "new/policy.yaml"
    assert policy_in(str(path.parent)).path == "first-run policy"
    create_if_missing(path)
    assert load_policy(path).look_inside
    path.write_text(RULE)
    create_if_missing(path)
    assert path.read_text() == RULE


def test_a_broken_link_is_no_missing_file(home):
    (home / "policy.yaml").symlink_to("gone")
    with pytest.raises(PolicyError, match="cannot read the file"):
        policy_in(str(home))


class TestReload:
    @pytest.fixture
    def path(self, home):
        (home / "policy.yaml").write_text(rule("one"))
        return home / "policy.yaml"

    @pytest.fixture
    def poll(self, path):
        watcher = PolicyWatcher(path)
        return lambda: (watcher.poll(), watcher.policy.rules[0].label)

    def test_saved_by_rename(self, path, poll):
        path.with_name("draft").write_text(rule("two"))
        path.with_name("draft").replace(path)
        assert [poll(), poll()] == [("reloaded", "two"), ("unchanged", "two")]

    def test_truncated_and_rewritten(self, path, poll):
        path.write_text("")
        assert poll() == ("failed", "one")
        path.write_text(rule("two"))
        assert poll() == ("reloaded", "two")

    def test_swapped_by_symlink(self, path, poll):
        for name in ("two", "six"):
            path.with_name(name).write_text(rule(name))
            path.with_name("link").symlink_to(name)
            path.with_name("link").replace(path)
            assert poll() == ("reloaded", name)

    def test_deleted_warns_once_and_is_not_made_again(self, path, poll):
        path.unlink()
        assert [poll(), poll()] == [("failed", "one"), ("unchanged", "one")]
        assert not path.exists()

    def test_edited_twice_within_a_timestamp(self, path, poll):
        before = path.stat()
        for name in ("two", "six"):
            path.write_text(rule(name))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            assert poll() == ("reloaded", name)

    def test_each_bad_edit_warns_once(self, path):
        watcher = PolicyWatcher(path)
        path.write_text("deny: [")
        assert [watcher.poll(), watcher.poll()] == ["failed", "unchanged"]
        assert watcher.error.startswith(f"{path}:")
        path.write_text(rule("one"))
        assert (watcher.poll(), watcher.error) == ("reloaded", None)
