"""The verdict on a line. `conn check`, the hook, the library and the host all call `judge`."""

from conn.analysis.context import Context
from conn.analysis.reading import analyse
from conn.policy.decide import decide
from conn.policy.rules.model import Policy
from conn.policy.verdict import Judgement


def judge(line: str, policy: Policy, context: Context) -> Judgement:
    """Runs nothing but git's own look-ups, and shares no state between calls."""
    return decide(analyse(line, context, reads_scripts=policy.look_inside), policy)
