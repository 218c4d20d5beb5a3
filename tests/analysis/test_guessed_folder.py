"""Lines from a client that names the session's folder, and not the command's."""

import pytest


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("rm report.txt", "delete files"),
        ("rm *.csv", "delete files"),
        ("rm ../report.txt", "delete files"),
        ('rm "$PWD/report.txt"', "delete files"),
        ("rm $(pwd)/report.txt", "delete files"),
        ("echo a > report.txt", "overwrite file"),
        ("cp README.md report.txt", "overwrite file"),
        ("git checkout report.txt", "discard uncommitted changes"),
        ("bash deploy.sh", "opaque"),
        ("./deploy.sh", "opaque"),
        ("source deploy.sh", "opaque"),
        ("cd lib && rm report.txt", "alone"),
        ("cd /nowhere; rm report.txt", "alone"),
        ("cd /usr && cd - && rm report.txt", "alone"),
        ("pushd /usr && popd && rm report.txt", "alone"),
        ("(cd /usr); rm report.txt", "alone"),
    ],
)
def test_a_relative_path_that_is_missing_is_unknown(shared, line, label):
    assert shared.says(line) == "allow"
    assert label in shared.says(line, guessed_cwd=True)


@pytest.mark.parametrize(
    "line",
    [
        "rm {shop}/report.txt",
        "rm ~/shop/report.txt $HOME/shop/report.txt",
        "cd {shop} && echo a > report.txt",
        "cd ~/shop; cd lib; rm report.txt; bash deploy.sh",
        "rm README.md",
        "make && ./app",
        "rm -rf .pytest_cache *.pyc",
        "echo a >> report.txt; touch b; mkdir -p c/d",
        "git checkout feature/login",
        "source .venv/bin/activate",
    ],
)
def test_what_the_folder_does_not_decide_still_passes(shared, line):
    assert shared.says(line.format(shop=shared.shop), guessed_cwd=True) == "allow"


def test_the_likely_folder_still_protects(shared):
    assert shared.says("touch keys/new", guessed_cwd=True) == "deny: protected path"


def test_a_missing_target_is_not_said_to_be_absent(shared):
    [segment] = shared.judge("rm report.txt", guessed_cwd=True).segments
    assert [target.exists for target in segment.targets] == [None]
