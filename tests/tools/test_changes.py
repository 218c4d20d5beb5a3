import pytest

from tests.support.calls import call


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("perl -i -ne s/a/b/ f", ["overwrite f"]),
        ("perl -ni -e s/a/b/ f", ["overwrite f"]),
        ("ruby -i -ne chomp f", ["overwrite f"]),
        ("gawk -i inplace '{ sub(/a/, 1) }' f", ["overwrite f"]),
        ("perl -pi -e s/a/b/ f", ["write f"]),
        ("perl -i -lpe s/a/b/ f", ["write f"]),
        ("perl -i.bak -ne s/a/b/ f", ["write f"]),
        ("perl -i -ne 'print unless /a/' f", ["write f"]),
        ("gawk -i inplace '{ sub(/a/, 1) } 1' f", ["write f"]),
        ("perl -ne s/a/b/ f", []),
        ("nerdctl cp web:/a f", ["overwrite f"]),
        ("docker compose cp web:/a f", ["overwrite f"]),
        ("kubectl cp -n shop api:/a f", ["overwrite f"]),
        ("gsutil cp -n gs://a/b f", []),
        ("aws s3 cp s3://a/b f --dryrun", []),
        ("docker image save -o f app", ["overwrite f"]),
        ("git -C a -C b clean -f c", ["clean a/b/c"]),
        ("git clean -fn", []),
        ("rsync -avn --delete a/ b", []),
        ("rm f --help", ["delete f"]),
    ],
)
def test_what_a_call_changes(line, changes):
    assert [f"{change.effect} {change.path.value}" for change in call(line).changes] == changes
