"""The first-run policy on the lines in lines/, which go to the judge only."""

import pytest

from conn.analysis.context import Context
from conn.policy.authoring.lint import PLAIN_READS
from conn.policy.judge import judge
from conn.policy.rules.load import first_run_policy
from tests.support.labelled import LABELLED

POLICY = first_run_policy()
# Isolation would hide the rule's own label.
POLICY.isolate_dangerous = False


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Judging changes nothing, so one empty folder serves thousands of lines."""
    return tmp_path_factory.mktemp("home")


def label_of(line, home, allowed=()):
    context = Context(f"{home}/project", {"HOME": str(home)}, f"{home}/.conn")
    judgement = judge(line, POLICY, context._replace(allowed_labels=allowed))
    return "allow" if judgement.verdict == "allow" else judgement.label


@pytest.mark.parametrize(("line", "label"), LABELLED, ids=[line for line, _ in LABELLED])
def test_a_line_gets_its_label(line, label, home):
    assert label_of(line, home) == label


@pytest.mark.parametrize("line", PLAIN_READS)
def test_a_plain_read_passes(line, home):
    assert label_of(line, home) == "allow"


@pytest.mark.parametrize(
    ("approved", "other"),
    [
        ("kubectl delete pod api-0", "kubectl delete ns shop"),
        ("kubectl delete pod api-0", "kubectl delete pod/api-0 pvc/data-0"),
        ("kubectl delete pod api-0", "kubectl delete pods --all"),
        ("kubectl delete pod api-0", "kubectl delete pod,deploy -l app=api"),
        ("kubectl delete deploy api", "kubectl delete pvc data-0"),
        ("kubectl delete deploy api", "kubectl delete crd certificates"),
        ("docker rm -f web", "docker rm -fv db"),
        ("docker image prune -a", "docker system prune --volumes"),
        ("terraform apply", "terraform apply -destroy"),
        ("aws ec2 stop-instances", "aws ec2 terminate-instances"),
        ("aws lambda delete-function", "aws rds delete-db-instance"),
        ("aws lambda delete-function", "aws cloudformation delete-stack"),
        ("aws s3 rm s3://media/a", "aws s3 rb s3://media --force"),
        ("gcloud functions delete f", "gcloud projects delete p"),
        ("az webapp delete -n a", "az group delete -n a"),
        ("az webapp delete -n a", "az sql db delete -n a"),
        ("gh run delete 1", "gh release delete v1"),
        ("psql -c 'delete from a where b'", "psql -c 'delete from a'"),
        ("psql -c 'drop index a'", "psql -c 'drop index a; drop database b'"),
        ("sudo make install", "sudo reboot"),
        ("systemctl restart app", "systemctl stop app"),
    ],
)
def test_allowing_a_label_opens_no_graver_door(approved, other, home):
    allowed = {label_of(approved, home)}
    assert allowed != {"allow"}
    assert label_of(approved, home, allowed) == "allow"
    assert label_of(other, home, allowed) != "allow"
