import os
import shutil

import pytest

import conn.policy.rules
from conn.agents import policy_cache
from conn.agents.policy_cache import CACHE_NAME, cached_policy
from conn.policy.rules.load import PolicyError, policy_in

EVERY_SWITCH = """\
deny: [{command: [a, 'b*'], args: '^x', unless: y, label: l, advice: v, examples: {match: a x}}]
protected: ['~/p/**']
default: confirm
opaque: deny
isolate_dangerous: false
require_intent: false
look_inside: true
"""


@pytest.fixture
def config(home):
    (home / ".conn").mkdir()
    return home / ".conn"


@pytest.fixture
def loads(monkeypatch):
    """Grows whenever the YAML had to be read."""
    saved, save = [], policy_cache._save
    monkeypatch.setattr(policy_cache, "_save", lambda *given: saved.append(save(*given)))
    return saved


@pytest.mark.parametrize("text", [None, EVERY_SWITCH])
def test_the_copy_is_the_policy(config, loads, text):
    if text:
        (config / "policy.yaml").write_text(text)
    cached_policy(str(config))
    assert repr(vars(cached_policy(str(config)))) == repr(vars(policy_in(str(config))))
    assert len(loads) == 1
    assert (config / CACHE_NAME).stat().st_mode & 0o777 == 0o600


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(config):
    path = config / "policy.yaml"
    for text, default in [("default: allow", "allow"), ("default:  deny", "deny")]:
        path.write_text(text)
        os.utime(path, (0, 0))
        assert cached_policy(str(config)).default == default


def test_the_copy_never_stands_in_for_a_broken_policy(config):
    (config / "policy.yaml").write_text("default: allow")
    cached_policy(str(config))
    (config / "policy.yaml").write_text("default: alow")
    with pytest.raises(PolicyError, match="alow"):
        cached_policy(str(config))


def test_an_upgraded_pack_is_seen(config, loads, tmp_path, monkeypatch):
    package = shutil.copytree(conn.policy.rules.__path__[0], tmp_path / "policy")
    monkeypatch.setattr(conn.policy.rules, "__path__", [str(package)])
    cached_policy(str(config))
    with (package / "packs/git.yaml").open("a") as pack:
        pack.write("# newer\n")
    cached_policy(str(config))
    assert len(loads) == 2


@pytest.mark.parametrize("spoil", [lambda data: data[:99], lambda data: bytes(99), lambda _: b"N"])
def test_a_spoiled_copy_is_made_anew(config, spoil):
    rules = repr(cached_policy(str(config)).rules)
    (config / CACHE_NAME).write_bytes(spoil((config / CACHE_NAME).read_bytes()))
    assert repr(cached_policy(str(config)).rules) == rules


def test_a_copy_that_cannot_be_saved_leaves_nothing_behind(config):
    (config / CACHE_NAME).mkdir()
    assert cached_policy(str(config)).rules
    assert os.listdir(config) == [CACHE_NAME]
