"""The options that tools take before their subcommand."""

from collections.abc import Sequence

from conn.tools.tools_options import is_listed, read

# Programs that take the same command line as another.
_SAME_AS = {
    "podman": "docker",
    "podman-remote": "docker",
    "nerdctl": "docker",
    "finch": "docker",
    "docker-compose": "docker compose",
    "podman-compose": "docker compose",
    "oc": "kubectl",
    "kubecolor": "kubectl",
    "microk8s.kubectl": "kubectl",
    "k": "kubectl",
    "helm3": "helm",
    "tf": "terraform",
    "tofu": "terraform",
    "awslocal": "aws",
    "flyctl": "fly",
    "sls": "serverless",
    "mcli": "mc",
    "rustic": "restic",
    "incus": "lxc",
    "apt-get": "apt",
    "aptitude": "apt",
    "yum": "dnf",
    "microdnf": "dnf",
    "mamba": "conda",
    "micromamba": "conda",
    "pdm": "poetry",
    "bundler": "bundle",
    "bao": "vault",
    "pnpx": "npx",
    "bunx": "npx",
    "gmake": "make",
    "dnf5": "dnf",
    "nala": "apt",
    "ntl": "netlify",
    "huggingface-cli": "hf",
}

_KUBE_CLIENT = """-n= --namespace= --context= --kubeconfig= --cluster= --user= -s= --server=
    --token= --as= --as-group= --as-uid= --cache-dir= --certificate-authority= -v= --v=
    --client-certificate= --client-key= --request-timeout= --tls-server-name=
    --insecure-skip-tls-verify"""

# Options without a value need listing only for the tools in _ANYWHERE. A key of two words is a
# group of subcommands with options of its own.
_GLOBAL_OPTIONS = {
    "git": "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source=",
    "docker": """-H= --host= -c= --context= --config= -l= --log-level= --tlscacert= --tlscert=
        --tlskey= --connection= --url= --identity= --root= --runroot= --runtime= --storage-driver=
        --cgroup-manager= -n= --namespace= -a= --address= --snapshotter=""",
    "docker compose": """-f= --file= -p= --project-name= --project-directory= --profile= --ansi=
        --env-file= --parallel= --progress= -H= --host= -c= --context= --log-level=""",
    "crictl": "-r= --runtime-endpoint= -i= --image-endpoint= -c= --config= -t= --timeout=",
    "ctr": "-n= --namespace= -a= --address=",
    "lxc": "--project=",
    "virsh": "-c= --connect= -l= --log= -d= --debug=",
    "kubectl": f"""{_KUBE_CLIENT} --match-server-version --warnings-as-errors
        --disable-compression""",
    "helm": """-n= --namespace= --kube-context= --kubeconfig= --kube-apiserver= --kube-token=
        --kube-as-user= --kube-as-group= --kube-ca-file= --registry-config= --repository-cache=
        --repository-config= --burst-limit= --qps= --debug --kube-insecure-skip-tls-verify""",
    "helmfile": """-f= --file= -e= --environment= -l= --selector= -n= --namespace= --log-level=
        --kube-context= --state-values-set= --state-values-file= -b= --helm-binary=""",
    "flux": f"{_KUBE_CLIENT} --timeout= --verbose",
    "argocd": "--server= --auth-token= --config= --kube-context= --grpc-web --insecure --core",
    "istioctl": "-n= --namespace= --context= -c= --kubeconfig= -i= --istioNamespace=",
    "velero": "-n= --namespace= --kubeconfig= --kubecontext=",
    "eksctl": "-p= --profile= -r= --region= -v= --verbose= -C= --color=",
    "kops": "--name= --state= --config= -v=",
    "kubeadm": "--kubeconfig= --rootfs= -v= --v=",
    "minikube": "-p= --profile= -b= --bootstrapper=",
    "talosctl": "-n= --nodes= -e= --endpoints= --context= --talosconfig= --cluster=",
    "etcdctl": "--endpoints= --cacert= --cert= --key= --user= --password= -w= --write-out=",
    "terraform": "",
    "terragrunt": """--working-dir= --terragrunt-working-dir= --config= --terragrunt-config=
        --log-level= --terragrunt-log-level= --parallelism= --terragrunt-parallelism= --all
        --non-interactive --terragrunt-non-interactive --no-color""",
    "pulumi": "-C= --cwd= -s= --stack= --color= -v= --verbose= --non-interactive",
    "cdk": "-a= --app= -c= --context= --profile= -r= --role-arn= -o= --output= --region=",
    "serverless": "-s= --stage= -r= --region= -c= --config= --aws-profile=",
    "sst": "--stage= --profile= --region=",
    "vagrant": "",
    "vault": "",
    "nomad": "",
    "aws": """--profile= --region= --output= --endpoint-url= --query= --color= --ca-bundle=
        --cli-read-timeout= --cli-connect-timeout= --cli-binary-format= --debug --no-cli-pager
        --no-paginate --no-sign-request --no-verify-ssl --no-cli-auto-prompt""",
    "gcloud": """--project= --account= --configuration= --billing-project= --format= --verbosity=
        --impersonate-service-account= --access-token-file= --flags-file= -q --quiet --log-http""",
    "gsutil": "-o= -h= -u= -i=",
    "bq": "--project_id= --dataset_id= --location= --format= --api=",
    "az": "--subscription= -o= --output= --query= --debug --verbose --only-show-errors",
    "doctl": "-t= --access-token= --context= -c= --config= -o= --output= -u= --api-url=",
    "hcloud": "--context= --config= --endpoint=",
    "scw": "-p= --profile= -c= --config= -o= --output=",
    "oci": "--profile= --config-file= --region= --auth= --output= --query=",
    "openstack": "--os-cloud= --os-region-name= --os-project-name=",
    "fly": "-a= --app= -t= --access-token= -c= --config=",
    "heroku": "-a= --app= -r= --remote=",
    "vercel": "-t= --token= -S= --scope= --cwd= -A= --local-config= -Q= --global-config=",
    "wrangler": "-c= --config= -e= --env= --cwd=",
    "supabase": "--workdir= --profile= -o= --output=",
    "firebase": "-P= --project= --token= --account= -c= --config=",
    "s3cmd": "-c= --config= --access_key= --secret_key= --host= --host-bucket= --region=",
    "s5cmd": "--endpoint-url= --profile= --credentials-file= --numworkers= -r= --log=",
    "mc": "-C= --config-dir=",
    "rclone": """--config= --log-file= --log-level= --transfers= --checkers= --bwlimit= --min-age=
        --max-age= --include= --exclude= --filter= --include-from= --exclude-from= --filter-from=
        --files-from= --min-size= --max-size= --max-depth= --stats= --retries= --cache-dir=
        --backup-dir= --tpslimit= --max-delete=""",
    "restic": """-r= --repo= --repository= --repository-file= -p= --password-file= -o= --option=
        --password-command= --cache-dir= --cacert= --limit-upload= --limit-download=
        --retry-lock= --compression= -P= --use-profile=""",
    "borg": "-r= --repo= --remote-path= --rsh= --lock-wait= --umask= --upload-ratelimit=",
    "borgmatic": "-c= --config= -v= --verbosity= --log-file=",
    "kopia": "--config-file= -p= --password= --log-level= --log-dir=",
    "pgbackrest": "--stanza= --config= --repo= --set=",
    "snapper": "-c= --config=",
    "btrfs": "--format=",
    "systemctl": """-H= --host= -M= --machine= -t= --type= -p= --property= -s= --signal= --root=
        --state= --job-mode= --kill-whom= -n= --lines= -o= --output= --message= --when=""",
    "supervisorctl": "-c= --configuration= -s= --serverurl= -u= --username= -p= --password=",
    "ufw": "",
    "nft": "-I= --includepath= -D= --define=",
    "ip": "-n= -netns= -f= -family=",
    "apt": "-o= --option= -c= --config-file= -t= --target-release=",
    "dnf": "-c= --config= --enablerepo= --disablerepo= --installroot= --releasever= --setopt=",
    "zypper": "-c= --config= -R= --root=",
    "apk": "-p= --root= -X= --repository=",
    "brew": "",
    "rabbitmqctl": "-n= --node= -p= --vhost= -t= --timeout=",
    "rpk": "-X= --brokers= --config= --profile=",
    "nats": "-s= --server= --context= --creds=",
    "nodetool": "-h= --host= -p= --port= -u= --username= -pw= --password=",
    "alembic": "-c= --config= -n= --name= -x=",
    "flask": "-A= --app= -e= --env-file=",
    "prisma": "--schema= --config=",
    "knex": "--env= --knexfile= --cwd= --client= --connection=",
    "dbmate": "-u= --url= -e= --env= --env-file= -d= --migrations-dir= -s= --schema-file=",
    "diesel": "--database-url= --config-file=",
    "wp": "",
    "drush": "-r= --root= -l= --uri=",
    "gh": "-R= --repo=",
    "glab": "-R= --repo=",
    "npm": """-w= --workspace= --prefix= -C= --registry= --userconfig= --otp= --tag= --access=
        --loglevel= --cache=""",
    "pnpm": "-F= --filter= -C= --dir= --registry= --reporter= --workspace-concurrency=",
    "yarn": "--cwd= --registry=",
    "bun": "--cwd= -F= --filter= -c= --config= --env-file=",
    "cargo": "-C= -Z= --config= --color=",
    "uv": "--directory= --project= --cache-dir= --config-file= --color=",
    "poetry": "-C= --directory= -P= --project=",
    "hatch": "-e= --env= -p= --project= --config=",
    "pipenv": "--python=",
    "pixi": "--color=",
    "conda": "-r= --root-prefix=",
    "composer": "-d= --working-dir=",
    "dotnet": "",
    "netlify": "--auth= --filter=",
    "hf": "",
    "cf": "",
    "eb": "--profile= -r= --region=",
    "kind": "-v= --verbosity=",
    "k3d": "",
    "skaffold": "-f= --filename= -p= --profile= -n= --namespace= --kube-context=",
    "argo": _KUBE_CLIENT,
    "consul": "",
    "sam": "",
    "zfs": "",
    "zpool": "",
    "gem": "",
    "mix": "",
    "twine": "",
    "certbot": "-c= --config= --config-dir= --cert-name= --cert-path=",
    "pm2": "",
    "snap": "",
    "flatpak": "--installation=",
    "adb": "-s= -t= -H= -P=",
    "tmux": "-L= -S= -f=",
}

# These accept their global options between and after the subcommands too.
_ANYWHERE = {
    *("kubectl", "helm", "flux", "argocd", "velero", "eksctl", "terragrunt", "pulumi", "aws"),
    *("gcloud", "az", "doctl", "fly", "gh", "glab"),
}
# These take too many options to list, so the subcommand is told from their values by its name.
_SUBCOMMANDS = {
    "kubectl": """get describe logs top explain diff wait auth config create apply delete replace
        patch edit scale set rollout label annotate taint drain cordon uncordon exec run debug cp
        rsh adm events port-forward""",
    "helm": """list ls get status history show template lint test install upgrade rollback
        uninstall delete del un push repo plugin dependency diff""",
    "rclone": """ls lsd lsf lsl lsjson cat tree size check about copy copyto sync bisync move moveto
        delete deletefile purge cleanup dedupe config backend mount serve""",
    "restic": """snapshots ls find diff stats check list cat dump backup restore copy forget prune
        key rewrite repair tag""",
}


def family(name: str) -> str:
    """The tool whose command line `name` shares."""
    return _SAME_AS.get(name, name)


def has_subcommands(name: str) -> bool:
    return family(name) in _GLOBAL_OPTIONS


def global_options(name: str) -> str:
    return _GLOBAL_OPTIONS.get(family(name), "")


def without_global_options(name: str, args: Sequence[str]) -> Sequence[str]:
    """The arguments from the subcommand on; all of them for a tool that is not known."""
    tool = family(name)
    options = _GLOBAL_OPTIONS.get(tool)
    if options is None:
        return args
    rest = _from_subcommand(args, options, _SUBCOMMANDS.get(tool, "").split())
    if rest and (group := f"{tool} {rest[0]}") in _GLOBAL_OPTIONS:
        return [rest[0], *without_global_options(group, rest[1:])]
    if tool not in _ANYWHERE:
        return rest
    kept = (a for a in read(rest, options) if not is_listed(a.option, options))
    return [word for argument in kept for word in rest[argument.start : argument.end]]


def _from_subcommand(args: Sequence[str], options: str, names: list[str]) -> Sequence[str]:
    may_be_value = False
    for option, value, start, _ in read(args, options):
        if option is None and (value in names or not may_be_value):
            return args[start:]
        may_be_value = bool(names) and value is None and not is_listed(option, options)
    return ()
