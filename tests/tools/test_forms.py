import pytest

from tests.support.calls import call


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
    assert call(line).written_forms == {line.partition(" ")[2], rest}


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("make -j4 -C infra build ENV=prod deploy", "deploy ENV=prod"),
        ("just -f ops.just stage=prod destroy", "destroy"),
        ("npm unpub shop", "unpublish shop"),
        ("npm --silent rum --if-present destroy", "run destroy"),
        ("netlify deploy -Op", "deploy -O --prod"),
        ("vercel --prod=true", "--prod"),
        ("git push --del origin old", "push --delete origin old"),
        ("git push --force-w=main origin", "push --force-with-lease=main origin"),
        ("cdk --require-approval never deploy", "deploy"),
        ("ip -4 r f table main", "route flush table main"),
        ("gcloud compute instances --zone z delete web", "compute instances delete web"),
        ("unheard-of --stage prod -v remove", "remove"),
    ],
)
def test_a_normal_form_spells_the_action_out(line, form):
    assert form in call(line).forms
    assert form not in call(line).written_forms


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("make -C destroy test", "destroy"),
        ("npm un shop", "unpublish"),
        ("npm u", "unpublish"),
        ("netlify deploy -mp", "deploy -m --prod"),
        ("netlify deploy -m -p", "deploy -m --prod"),
        ("git --no-pager diff clean", "clean"),
        ("az vm show --name delete", "vm show delete"),
        ("pip install -r requirements.txt", "install requirements.txt"),
        ("rm -f old", "old"),
    ],
)
def test_a_normal_form_invents_no_action(line, start):
    assert [form for form in call(line).forms if form.startswith(start)] == []


def test_many_options_give_a_bounded_number_of_forms():
    assert len(call("gcloud " + "--a b " * 500).forms) < 40
