"""Whether what a card says of its targets has changed enough to be read again."""

from conn.policy.verdict import CAN_BE_UNDONE, Judgement, Target

# A folder in which a server writes its log must not keep its card from being answered.
_COUNT_FACTOR, _BYTES_FACTOR = 1.1, 2


def says_otherwise(shown: Judgement, now: Judgement) -> bool:
    """Whether a line's verdict or targets have changed. A look-up that gave up is no news."""
    return now.grounds is not None and _words(shown) != _words(now)


def _words(judgement: Judgement) -> object:
    segments = [
        (s.verdict, s.label, s.notes, [(t.path, t.effect, t.exists) for t in s.targets])
        for s in judgement.segments
    ]
    return judgement.verdict, segments


def has_drifted(shown: Judgement, now: Judgement) -> bool:
    """Both are the same judgement, with the facts of two moments."""
    if shown.undo == CAN_BE_UNDONE and now.undo not in (CAN_BE_UNDONE, None):
        return True
    return any(
        old.notes != new.notes or any(map(_differs, old.targets, new.targets))
        for old, new in zip(shown.segments, now.segments, strict=True)
    )


def _differs(shown: Target, now: Target) -> bool:
    """What could not be counted in time just now is no news."""
    if now.git_repo is not None and now.git_repo != bool(shown.git_repo):
        return True
    before = shown.entries or 0
    if now.entries is not None and _apart(before, now.entries):
        # A capped count means "at least", so only the smaller of the two must be exact.
        smaller = shown if before < now.entries else now
        if not smaller.entries_capped:
            return True
    amounts = dict(shown.amounts)
    return any(
        _apart(amounts.get(name, 0), amount, _BYTES_FACTOR if name == "bytes" else _COUNT_FACTOR)
        for name, amount in now.amounts
        if name in amounts or not shown.entries_capped
    )


def _apart(one: int, other: int, factor: float = _COUNT_FACTOR) -> bool:
    return max(one, other) > min(one, other) * factor
