"""A copy of the last policy file that loaded, so that deleting the file loses no rule."""

import contextlib
import os
import time

from conn.paths import policy_file, replace_file

LAST_GOOD = "policy.last-good.yaml"
SET_ASIDE = "policy.deleted-{}.yaml"
# It exists from the time the log is told that the file is missing until the file is back.
_REPORTED = "policy.missing"


def last_good_file(config_dir: str) -> str:
    return os.path.join(config_dir, LAST_GOOD)


def file_in_force(config_dir: str) -> str | None:
    """The policy file, or its copy if it was deleted. None for a user who has had neither."""
    for path in (policy_file(config_dir), last_good_file(config_dir)):
        try:
            os.lstat(path)
        except FileNotFoundError:
            continue
        except OSError:
            pass  # Reading the file names the cause.
        return path
    return None


def deletion_notice(config_dir: str) -> str | None:
    """What to tell the user while the copy stands in for the policy file."""
    if file_in_force(config_dir) != last_good_file(config_dir):
        return None
    return (
        f"{policy_file(config_dir)} is missing, so the last good policy stays in force. "
        "Run `conn doctor` to put it back."
    )


def remember(config_dir: str, content: bytes) -> None:
    """Keep the text of a policy file that has loaded. A folder that is read-only keeps none."""
    path = last_good_file(config_dir)
    with contextlib.suppress(OSError):
        os.unlink(os.path.join(config_dir, _REPORTED))
    with contextlib.suppress(OSError), open(path, "rb") as file:
        if file.read() == content:
            return
    with contextlib.suppress(OSError):
        replace_file(path, content)


def is_first_to_report(config_dir: str) -> bool:
    """True once for each deletion, however many hooks run side by side."""
    try:
        os.close(os.open(os.path.join(config_dir, _REPORTED), os.O_CREAT | os.O_EXCL, 0o600))
    except OSError:
        return False
    return True


def set_aside(config_dir: str, replacement: bytes) -> str | None:
    """Move the copy out of the way of a new policy, if it differs, and return its new path."""
    path = last_good_file(config_dir)
    aside = os.path.join(config_dir, SET_ASIDE.format(time.strftime("%Y%m%d-%H%M%S")))
    try:
        with open(path, "rb") as file:
            if file.read() == replacement:
                return None
        os.rename(path, aside)
    except FileNotFoundError:
        return None
    return aside
