"""Which changes touch a protected path."""

import pytest

PROTECTED = "deny: protected path"


@pytest.mark.parametrize(
    ("glob", "line", "verdict"),
    [
        ("**/.env", "rm .env", PROTECTED),
        (".env", "echo >> lib/.env", PROTECTED),
        ("**/.env", "rm -r ../shop", PROTECTED),
        ("**/.env", "rm -r lib", "allow"),
        ("**/.env", "ssh h rm .env", PROTECTED),
        ("*.{csv,db}", "mv exports x", PROTECTED),
        ("~/shop/*.db", "rm store.db", PROTECTED),
        ("~/shop/*.db", "rm lib/a.db", "allow"),
        ("~/shop/*.db", "chmod -R 700 ~/shop", PROTECTED),
        ("~/shop/lib", "rm lib/a", PROTECTED),
        ("$HOME/photos/**", "rmdir ~/photos", PROTECTED),
        ("~/photos/**", "chmod 700 ~", "allow"),
        ("~/photos/**", "rm -r ~/photos2", "allow"),
        ("~/photos/**", "cp ~/photos/* .", "allow"),
        ("~/photos/**", "rm -r $X", "allow"),
        ("~/photos/**", "find ~ -name a -delete", "allow"),
        ("~/shop/keys/**", "rm ~/.ssh/config", PROTECTED),
        ("~/shop/keys/**", "rm keys", PROTECTED),
    ],
)
def test_globs(shared, glob, line, verdict):
    assert shared.says(line, f"opaque: allow\nprotected: ['{glob}']") == verdict


def test_accents_in_either_spelling(shared):
    assert shared.says("rm ~/café/a", "protected: ['~/cafe\u0301/**']") == PROTECTED


@pytest.mark.parametrize(
    "line", ["touch lib/conf/policy.yaml", "rm -r lib", "echo >> lib/conf/audit.jsonl"]
)
def test_the_configuration_directory_is_always_protected(shared, line):
    config = str(shared.shop / "lib/conf")
    assert shared.says(line, "default: allow", config_dir=config) == PROTECTED


def test_a_link_inside_a_protected_folder_is_protected(place):
    (place.home / ".ssh/shared").symlink_to(place.shop / "empty.txt")
    assert place.says("echo a >> ~/.ssh/shared") == PROTECTED


def test_a_folder_copied_over_an_ancestor(place):
    place.write("backup/.ssh/new_key", "x")
    assert place.says("cp -r backup/. ~") == PROTECTED


def test_a_folder_too_large_to_search_asks(shared, monkeypatch):
    monkeypatch.setattr("conn.policy.protected._SECONDS", -1)
    verdict = shared.says("rm -r lib", "protected: ['**/.env']")
    assert verdict == "confirm: opaque: too many files to check"
