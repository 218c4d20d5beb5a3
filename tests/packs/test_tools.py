from shlex import split

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conn.tools.databases import statements
from conn.tools.tools import Inner, inner_commands, is_dry_run, without_global_options
from conn.tools.tools_options import read, values


def called(function, line):
    name, *args = split(line)
    return function(name, args)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-n a b", [("-n", "a"), (None, "b")]),
        ("-na b", [("-n", "a"), (None, "b")]),
        ("-itn a b", [("-n", "a"), (None, "b")]),
        ("--name=a --name b", [("--name", "a"), ("--name", "b")]),
        ("--name= b", [("--name", ""), (None, "b")]),
        ("--debug a", [("--debug", None), (None, "a")]),
        ("- -- -n a", [(None, "-"), ("--", None), (None, "-n"), (None, "a")]),
        ("-n", [("-n", None)]),
    ],
)
def test_options_are_told_from_operands(words, expected):
    found = read(words.split(), "-n= --name= --debug")
    assert [(argument.option, argument.value) for argument in found] == expected


def test_the_value_of_another_option_is_not_an_option():
    assert values(["-h", "-c", "-c", "wanted"], "-h=", "-c=") == ["wanted"]


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        ("git -C dir -c a=b --no-pager reset --hard", "reset --hard"),
        ("docker -H ssh://web1 --debug system prune", "system prune"),
        ("podman --connection web compose -f a.yml -p shop down -v", "compose down -v"),
        ("docker-compose --profile dev down", "down"),
        ("kubectl -nshop delete --context prod ns old", "delete ns old"),
        ("kubectl --new-option value delete ns old", "delete ns old"),
        ("kubectl --insecure-skip-tls-verify delete ns old", "delete ns old"),
        ("kubectl exec api -- ls -n 3", "exec api -- ls -n 3"),
        ("aws --region r1 s3 --profile p rm s3://a", "s3 rm s3://a"),
        ("gcloud -q --project delete compute instances list", "compute instances list"),
        ("tofu -chdir=prod destroy", "destroy"),
        ("restic -r forget snapshots", "snapshots"),
        ("npm --prefix web publish", "publish"),
        ("unknown -x publish", "-x publish"),
        ("docker --debug", ""),
    ],
)
def test_global_options_are_passed_over(line, rest):
    assert list(called(without_global_options, line)) == rest.split()


@pytest.mark.parametrize(
    "line",
    [
        "kubectl delete ns a --dry-run=server",
        "oc delete ns a --dry-run",
        "aws s3 rm s3://a --dryrun",
        "aws --profile p ec2 terminate-instances help",
        "zfs destroy -rnv tank/a",
        "apt-get -ys purge vim",
        "npm --prefix web publish --dry-run",
        "gsutil -m rsync -n -d . gs://a",
        "terraform destroy -help",
        "docker system prune -h",
        "helm help uninstall",
        "dropdb --version",
        "sudo --help",
    ],
)
def test_dry_runs_and_help(line):
    assert called(is_dry_run, line)


@pytest.mark.parametrize(
    "line",
    [
        "kubectl delete ns a --dry-run=none",
        "helm uninstall a --dry-run=false",
        "kubectl delete ns a -n b",
        "kubectl exec a -- tool --help",
        "cdk destroy --dry-run",
        "yarn publish --dry-run",
        "npm run db:reset --dry-run",
        "systemctl stop nginx --dry-run",
        "gsutil mv -n gs://a/x gs://b",
        "aws s3 rm s3://a --exclude help",
        "dropdb -h db1 shop",
        "dropdb help",
        "docker run -h box --privileged alpine",
        "shutdown -h",
        "rsync -a --delete a b -h",
        "sudo tool --help",
    ],
)
def test_what_only_looks_like_a_dry_run(line):
    assert not called(is_dry_run, line)


def local(words, cwd=None):
    return Inner(split(words), cwd=cwd)


def remote(words):
    return Inner(split(words), remote=True)


def remote_script(text):
    return Inner(script=text, remote=True)


@pytest.mark.parametrize(
    ("line", "inner"),
    [
        ("uv run --with rich -q pytest -x", local("pytest -x")),
        ("uv --directory api run rm a", local("rm a", cwd="api")),
        ("uv run rm --directory a", local("rm --directory a")),
        ("uvx twine==6.1 upload a", local("twine upload a")),
        ("npx -y aws-cdk@2 destroy", local("cdk destroy")),
        ("npx @changesets/cli@2 publish", local("changeset publish")),
        ("npx -c 'rm a'", Inner(script="rm a")),
        ("pnpm -C web exec rm a", local("rm a", cwd="web")),
        ("pnpm -r exec rm a", remote("rm a")),
        ("yarn prisma migrate reset", local("prisma migrate reset")),
        ("yarn workspace api prisma db push", remote("yarn prisma db push")),
        ("bundle exec rake db:drop", local("rake db:drop")),
        ("conda run -n ml rm a", local("rm a")),
        ("cross-env A=1 rm a", local("env A=1 rm a")),
        ("aws-vault exec prod -- aws s3 ls", local("aws s3 ls")),
        ("nix develop .#ci -c make", local("make")),
        ("python3.12 -W ignore -m alembic downgrade base", local("alembic downgrade base")),
        ("python -u app/manage.py flush", local("app/manage.py flush")),
        ("php -d a=1 artisan db:wipe", local("artisan db:wipe")),
        ("docker exec -itu root -e A=1 db rm -v a", remote("rm -v a")),
        ("docker compose -f a.yml exec -T db psql -l", remote("psql -l")),
        ("docker run --rm -v a:/b alpine rm /b/c", remote("rm /b/c")),
        ("docker run --entrypoint rm alpine -r /b", remote("rm -r /b")),
        ("docker run hashicorp/terraform:1.9 destroy", remote("terraform destroy")),
        ("kubectl -n a exec -it api -c app -- rm -n a", remote("rm -n a")),
        ("kubectl run job --image alpine -- rm a", remote("rm a")),
        ("vagrant ssh web -c 'rm a'", remote_script("rm a")),
        ("gcloud compute ssh web --zone z --command 'rm a'", remote_script("rm a")),
        ("heroku run -a shop rake db:drop", remote_script("rake db:drop")),
        ("ansible all -i hosts -m shell -a 'rm a'", remote_script("rm a")),
        ("aws ssm send-command --parameters 'commands=rm a'", remote_script("rm a")),
        (
            """aws ssm send-command --parameters '{"commands": ["cd /a", "rm b"], "c": []}'""",
            remote_script("cd /a\nrm b"),
        ),
        ("tmux -L a send-keys -t b C-c rm Space a Enter ls", remote_script("rm a")),
        ("minikube kubectl -- delete ns a", local("kubectl delete ns a")),
        ("salt '*' cmd.run 'rm a'", remote_script("rm a")),
    ],
)
def test_a_runner_gives_its_command(line, inner):
    assert called(inner_commands, line) == [inner]


@pytest.mark.parametrize(
    "line",
    [
        "uv run",
        "uv add rm",
        "docker exec db",
        "docker run postgres -c fsync=off",
        "docker logs rm",
        "kubectl run job --image alpine",
        "yarn add prisma",
        "python script.py -m rm",
        "python -c pass -m rm",
        "ansible all -m ping -a data=rm",
        "tmux send-keys -t a 'rm b'",
        "ls exec rm",
    ],
)
def test_other_forms_run_nothing(line):
    assert called(inner_commands, line) == []


NAMES = [
    "",
    " ",
    "docker",
    "docker-compose",
    "kubectl",
    "uv",
    "npx",
    "yarn",
    "nix",
    "salt",
    "psql",
    "tmux",
]
WORDS = ["", " ", "-", "--", "-c", "-p", "--entrypoint", "=", "@", "run", "exec", "compose", "send"]


@given(st.sampled_from(NAMES), st.lists(st.sampled_from(WORDS), max_size=6))
def test_any_words_get_an_answer(name, args):
    assert set(without_global_options(name, args)) <= set(args)
    assert is_dry_run(name, ["--help", *args])
    assert all(inner.argv or inner.script is not None for inner in inner_commands(name, args))
    assert all(language == "sql" for language, _ in statements(name, args, None))
