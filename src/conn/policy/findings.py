"""What the policy has to say about the actions of one segment."""

from collections.abc import Sequence
from typing import NamedTuple

from conn.analysis.action import Action, Impact, Step
from conn.analysis.effects import Effects
from conn.analysis.lazy import lazy
from conn.policy.protected import Protection
from conn.policy.rules.model import Policy, Rule
from conn.policy.verdict import Verdict
from conn.tools import registry
from conn.tools.arguments import Arg

PROTECTED = "protected path"
ENDS_SHELL = "end the shell"
# The order in which a segment takes its findings; within a stage, that of the rules.
_DENY, _PROTECTED, _CONFIRM, _OPAQUE, _DEFAULT = range(5)


class Finding(NamedTuple):
    order: tuple[int, int]
    verdict: Verdict
    label: str
    action: Action
    # Where the rule is written.
    source: str | None = None
    advice: str | None = None
    impact: Impact | None = None


class Matcher:
    """Tries rules on one action, working out only what they ask for."""

    def __init__(self, action: Action, effects: Effects) -> None:
        self._action, self._effects = action, effects

    @lazy
    def _call(self) -> registry.Call:
        return registry.Call(self._action.name or "", [Arg(t, t) for t in self._action.args])

    def _args(self, rule: Rule) -> set[str]:
        return self._call.written_forms if rule.verdict == "allow" else self._call.forms

    @lazy
    def _impacts(self) -> Sequence[Impact]:
        action = self._action
        return [i for i in action.impacts if i.known] if action.body else action.impacts

    @lazy
    def _effects_had(self) -> set[str]:
        return self._effects.of(self._impacts)

    @lazy
    def _only_rehearses(self) -> bool:
        return self._call.is_dry_run

    def matches(self, rule: Rule) -> bool:
        action = self._action
        if rule.effects:
            if not self._impacts:
                return False
        elif rule.verdict != "allow":
            if action.is_marker or not (rule.commands or action.has_text):
                return False
            if action.body and not self._impacts and (action.vague or action.impacts):
                return False
        if rule.args and not any(map(rule.args.search, self._args(rule))):
            return False
        expanded = [action.expanded] if action.expanded and rule.verdict != "allow" else []
        if rule.pattern and not any(map(rule.pattern.search, [action.text, *expanded])):
            return False
        if rule.effects and self._effects_had.isdisjoint(rule.effects):
            return False
        if rule.pack and not rule.effects and self._only_rehearses:
            return False
        return not (rule.unless and any(map(rule.unless.search, self._exceptions(rule))))

    def _exceptions(self, rule: Rule) -> list[str]:
        """What `unless` is tried on."""
        action = self._action
        text = [action.text] if rule.pattern or not rule.commands else []
        return [*self._call.written_forms, *action.environment, *text] if rule.commands else text


def findings(step: Step, policy: Policy, effects: Effects, protection: Protection) -> list[Finding]:
    """In the order in which they count."""
    found: list[Finding] = []
    unruled: list[Action] = []
    for action in step.actions:
        by_rules, allowed = _by_rules(action, policy, effects)
        found += by_rules
        for impact in action.impacts:
            if (impact.known or not action.body) and (source := protection.source_for(impact)):
                found.append(
                    Finding((_PROTECTED, 0), "deny", PROTECTED, action, source, None, impact)
                )
        if action.ends_shell and not allowed:
            advice = "The user shares this shell, and there is no need to leave it."
            found.append(Finding((_CONFIRM, 0), "confirm", ENDS_SHELL, action, None, advice))
        if allowed or action.body:
            continue
        if action.construct and (action.unseen or not policy.look_inside):
            label = f"opaque: {action.construct}"
            found.append(Finding((_OPAQUE, 0), policy.opaque, label, action))
        elif not action.passes_on and not by_rules:
            unruled.append(action)
    own = [f.order[0] for f in found if f.action.text == step.text and not f.action.body]
    if unruled and policy.default != "allow" and not own:
        name = unruled[0].public_name
        label = f"no rule for {name}" if name else "no rule matched"
        found.append(Finding((_DEFAULT, 0), policy.default, label, unruled[0]))
    if _CONFIRM in own:
        return sorted(found, key=lambda finding: finding.order)
    # A question about an inner command must not soften an `opaque` or a `default` that denies.
    return sorted(found, key=lambda finding: (finding.verdict != "deny", finding.order))


def _by_rules(action: Action, policy: Policy, effects: Effects) -> tuple[list[Finding], bool]:
    """The findings, and whether an `allow` rule ended the search."""
    matcher = Matcher(action, effects)
    found: list[Finding] = []
    # A pack goes from the particular to the general, so its first match for a command is enough.
    packs: set[str | None] = set()
    for rank, rule in policy.rules_for(action.name):
        if rule.effects and not action.impacts:
            continue
        if (rule.pack and rule.commands and rule.pack in packs) or not matcher.matches(rule):
            continue
        if rule.verdict == "allow":
            return found, True
        order = (_DENY if rule.verdict == "deny" else _CONFIRM, rank)
        found.append(Finding(order, rule.verdict, rule.label, action, rule.source, rule.advice))
        packs.add(rule.pack)
    return found, False
