"""What holds for every rule of every pack."""

import pytest

from conn.policy.authoring.lint import failed_examples
from conn.policy.rules.load import first_run_policy, pack_names

RULES = [rule for rule in first_run_policy().rules if rule.pack]
every_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.source)


def test_the_first_run_policy_includes_every_pack():
    assert sorted({rule.pack for rule in RULES}) == pack_names()


@every_rule
def test_a_rule_has_examples_on_both_sides_and_they_hold(rule):
    for regex in filter(None, (rule.args, rule.pattern, rule.unless)):
        regex.compile()
    assert rule.must_match
    assert rule.must_not_match
    assert failed_examples(rule) == []


def test_labels_are_short():
    assert [rule.label for rule in RULES if len(rule.label) > 36] == []
