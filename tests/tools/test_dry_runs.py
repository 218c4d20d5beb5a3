import pytest

from tests.support.calls import call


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
        "s3cmd del -rn s3://a/b",
        "docker compose --dry-run down -v",
        "docker run --help",
        "dpkg --no-act --purge vim",
        "np --preview",
        "mc mirror --dry-run --remove a store/b",
        "just -n destroy",
        "git push -fn",
        "npm pub --dry-run",
    ],
)
def test_dry_runs_and_help(line):
    assert call(line).is_dry_run


@pytest.mark.parametrize(
    "line",
    [
        "kubectl delete ns a --dry-run=none",
        "helm uninstall a --dry-run=false",
        "kubectl delete ns a -n b",
        "kubectl delete --dry-run=server --raw=/api/v1/namespaces/a",
        "manage.py migrate --plan --prune",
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
        "s3cmd rb --dry-run s3://a",
        "cdk destroy --no-execute",
        "ufw --dry-run disable",
        "rclone config delete store --dry-run",
        "npm deprecate shop old --dry-run",
        "npm publish --dry-run false",
        "npm publish --dry-run --no-dry-run",
        "kubectl delete ns a --dry-run=server --dry-run=none",
        "kubectl delete ns a --dry-run=$MODE",
        "make -Cenv destroy",
        "make -f -n destroy",
        "git clean -f -e -n",
        "borgmatic -nc prune",
        "just destroy --dry-run",
        "pnpm run destroy --help",
        "docker run --privileged alpine setup --help",
        "docker compose run app migrate --dry-run",
        "make -n destroy",
        "gradle :included:publish --dry-run",
        "cdk deploy --no-execute --method=direct",
        "sgdisk --pretend --replicate=/dev/sdb /dev/sda",
        "dpkg --purge vim --no-act",
        "np patch --dry-run",
        "mix hex.publish --revert 1.0.0 --dry-run",
        "mc rm --force --purge --dry-run store/a",
    ],
)
def test_what_only_looks_like_a_dry_run(line):
    assert not call(line).is_dry_run
