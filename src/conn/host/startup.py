"""From what was asked for to a session's set-up, or to an error that says what is wrong."""

import contextlib
import itertools
import os
import pwd
import re
import secrets
import shutil
from typing import NamedTuple

from conn.audit.log import AuditError, AuditLog
from conn.host.profiles import Profile, load_profile
from conn.host.spec import Spec
from conn.paths import default_config_dir, policy_file
from conn.policy.rules.load import PolicyError, create_if_missing
from conn.policy.rules.reload import PolicyWatcher
from conn.protocol import sockets
from conn.settings import Settings, load_settings


class StartError(Exception):
    pass


class Setup(NamedTuple):
    spec: Spec
    id: str
    name: str
    # Where its sockets and the shell's hooks lie.
    folder: str
    command: list[str]
    cwd: str
    env: dict[str, str]
    dialect: str | None
    policy: PolicyWatcher
    settings: Settings
    profile: Profile
    # What the person must be told before the shell starts.
    warning: str | None = None


def set_up(spec: Spec) -> Setup:
    """Also claims the session's name."""
    policy, warning = _policy(spec)
    try:
        settings = load_settings(spec.config_dir)
        profile = load_profile(spec.config_dir, spec.profile) if spec.profile else Profile()
    except PolicyError as error:
        raise StartError(str(error)) from error
    env = {**os.environ, **dict(profile.env)}
    if spec.config_dir != default_config_dir() or "CONN_HOME" in env:
        env["CONN_HOME"] = spec.config_dir
    shell = env.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell or "/bin/sh"
    command = spec.command or list(profile.command) or [shell]
    cwd = os.path.join(spec.cwd, profile.cwd) if profile.cwd else spec.cwd
    try:
        os.chdir(cwd)
    except OSError as error:
        raise StartError(f"cannot start in {cwd}: {error.strerror}") from error
    if not shutil.which(command[0], path=env.get("PATH")):
        raise StartError(f"cannot start {command[0]}: no such program; check its name and PATH")
    os.chdir("/")
    env["PWD"] = cwd
    name = _claim_name(spec, cwd)
    dialect = spec.dialect or profile.dialect
    session, folder = secrets.token_hex(4), sockets.session_dir(spec.config_dir, name)
    env |= {"CONN_SESSION": session, "CONN_HOOKS": folder}
    return Setup(
        spec, session, name, folder, command, cwd, env, dialect, policy, settings, profile, warning
    )


def _policy(spec: Spec) -> tuple[PolicyWatcher, str | None]:
    path = policy_file(spec.config_dir)
    try:
        aside = create_if_missing(path)
        lost = (
            f"{path} was missing, so the first-run policy is in force. Your rules are in {aside}."
        )
        return PolicyWatcher(path), lost if aside else None
    except PolicyError as error:
        with contextlib.suppress(AuditError):
            AuditLog(spec.config_dir).write(
                spec.name, "conn", "policy_load_failed", error=str(error)
            )
        raise StartError(f"{error}\nNo shell was started. Mend the file and try again.") from error


def _claim_name(spec: Spec, cwd: str) -> str:
    if spec.name is not None:
        if not sockets.NAME.fullmatch(spec.name):
            raise StartError("a session's name has up to 32 letters, digits, '.', '-' and '_'")
        if not sockets.claim(spec.config_dir, spec.name):
            raise StartError(
                f"a session named {spec.name} is running; return to it: conn attach {spec.name}"
            )
        return spec.name
    base = re.sub(r"[^\w.-]+", "-", spec.profile or os.path.basename(cwd)).strip(".-")[:24]
    base = base or "main"
    names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    return next(name for name in names if sockets.claim(spec.config_dir, name))
