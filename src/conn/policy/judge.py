"""The verdict on a line. `conn check`, the hook and the host all call `judge`."""

import re

from conn.analysis.action import Action, Step
from conn.analysis.context import Context
from conn.analysis.disk import Disk
from conn.analysis.effects import Effects
from conn.analysis.handling import Handling
from conn.analysis.hazards import guessed
from conn.analysis.reading import Reading, read
from conn.policy.findings import Finding, findings
from conn.policy.protected import Protection
from conn.policy.reasons import isolation_reason, reason_for
from conn.policy.rules.model import Policy
from conn.policy.segments import segment_of
from conn.policy.verdict import Judgement, Segment, Verdict
from conn.shell.errors import ParseError, TooDeep
from conn.text import visible
from conn.tools.arguments import is_known

ISOLATION = "run dangerous commands alone"
CANNOT_PARSE = "cannot parse"
MAX_BYTES = 256 * 1024

_SEVERITY = {"allow": 0, "confirm": 1, "deny": 2}
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"


def judge(line: str, policy: Policy, context: Context) -> Judgement:
    """Runs nothing but git's own look-ups, and shares no state between calls."""
    if len(line) > MAX_BYTES or len(line.encode(errors="replace")) > MAX_BYTES:
        cause = f"is longer than {MAX_BYTES // 1024} KiB. Write the text to a file in parts."
        return _whole(line, "deny", CANNOT_PARSE, f"The line {cause}")
    if not line.isprintable() and (control := re.search(_CONTROL, line)):
        cause = f"holds the control character {visible(control[0])}. Write it as an escape: $'\\r'."
        return _whole(line, "deny", CANNOT_PARSE, f"The line {cause}")
    ways = [True] if context.comments or "#" not in line else [True, False]
    readings = [_Trial(line, policy, context).judged(comments) for comments in ways]
    return max(readings, key=lambda judgement: _SEVERITY[judgement.verdict])


class _Trial:
    def __init__(self, line: str, policy: Policy, context: Context) -> None:
        self.line, self.policy, self.context = line, policy, context
        self.disk = Disk(context)
        self.effects = Effects(self.disk)
        self.protection = Protection(policy, self.disk)

    def judged(self, comments: bool) -> Judgement:
        line, look_inside = self.line, self.policy.look_inside
        try:
            reading = read(line, self.context, self.disk, self.effects, look_inside, comments)
        except ParseError as error:
            hooked = self.context.verified and self.context.at_prompt
            handling = guessed(line) if hooked else Handling()
            return self._unparsed(error)._replace(handling=handling)
        return self._weighed(reading)._replace(handling=reading.handling)

    def _weighed(self, reading: Reading) -> Judgement:
        line, policy = self.line, self.policy
        if (
            reading.defines_function
            and (found := self._on_whole_text())
            and found.verdict == "deny"
        ):
            return _whole(line, "deny", found.label, reason_for(line, found), found.source)
        rulings = [self._ruled(step) for step in reading.steps]
        segments = tuple(segment for segment, _ in rulings)
        stopped = [(segment, finding) for segment, finding in rulings if finding]
        creates = tuple(filter(is_known, self.disk.created))
        if not stopped:
            return self._unless_in_doubt(segments, creates, reading.unanswered)
        segment, finding = max(stopped, key=lambda pair: _SEVERITY[pair[0].verdict])
        # A loop's header or a group's redirection is company only when it is stopped too.
        company = [
            step.text
            for step, (other, reason) in zip(reading.steps, rulings, strict=True)
            if other is not segment and (step.is_command or reason)
        ]
        if finding.verdict == "confirm" and policy.isolate_dangerous and company:
            reason = isolation_reason(segment.text, finding, company, line)
            return Judgement("deny", ISOLATION, reason, tuple(map(_isolated, segments)))
        can_allow = finding.verdict == "confirm" and self.context.verified
        reason = reason_for(segment.text, finding)
        return Judgement(finding.verdict, finding.label, reason, segments, can_allow, creates)

    def _ruled(self, step: Step) -> tuple[Segment, Finding | None]:
        """The segment, and the finding that stops it."""
        found = findings(step, self.policy, self.effects, self.protection)
        allowed = self.context.allowed_labels if self.context.verified else ()
        stops = [finding for finding in found if finding.verdict != "allow"]
        standing = [f for f in stops if f.verdict == "deny" or f.label not in allowed]
        first = next(iter(standing or stops), None)
        segment = segment_of(step, first, found, self.context.verified)
        return (segment, first) if standing else (segment._replace(verdict="allow"), None)

    def _on_whole_text(self) -> Finding | None:
        whole = Step(self.line, [Action(self.line)])
        found = findings(whole, self.policy, self.effects, self.protection)
        return next((finding for finding in found if finding.source), None)

    def _unparsed(self, error: ParseError) -> Judgement:
        reason = f"The line cannot be parsed: {visible(str(error))}. Write it in a simpler form."
        found = self._on_whole_text()
        if isinstance(error, TooDeep) or (self.policy.default == "deny" and not found):
            return _whole(self.line, "deny", CANNOT_PARSE, reason)
        if found:
            reason = f"{reason_for(self.line, found)} {reason}"
            return _whole(self.line, found.verdict, found.label, reason, found.source)
        return _whole(self.line, "confirm", CANNOT_PARSE, reason)

    def _unless_in_doubt(
        self, segments: tuple[Segment, ...], creates: tuple[str, ...], unanswered: bool
    ) -> Judgement:
        """A look-up that missed its deadline asks."""
        if not (unanswered or self.protection.in_doubt):
            return Judgement("allow", segments=segments, creates=creates)
        cause = "the shell did not answer" if unanswered else "too many files to check"
        reason = f"The line needs approval, because it could not be checked in time: {cause}."
        return Judgement("confirm", f"opaque: {cause}", reason, segments, creates=creates)


def _isolated(segment: Segment) -> Segment:
    if segment.verdict != "confirm":
        return segment
    notes = (f"alone it would ask: {segment.label}", *segment.notes)
    return segment._replace(verdict="deny", label=ISOLATION, notes=notes)


def _whole(
    line: str, verdict: Verdict, label: str, reason: str, rule: str | None = None
) -> Judgement:
    return Judgement(verdict, label, reason, (Segment(line, None, verdict, label, rule),))
