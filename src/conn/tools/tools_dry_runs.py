"""The forms in which a tool only says what it would do.

A dry run counts only for the tools that have one, because some ignore an option that they do not
know: `cdk destroy --dry-run` destroys.
"""

from collections.abc import Sequence
from itertools import takewhile

from conn.tools.tools_globals import family, has_subcommands, without_global_options

# The tools that each spelling makes a dry run of; "tool:word" is one subcommand of a tool.
_DRY_RUNS = {
    "--dry-run": """kubectl helm flux argocd kubeadm istioctl eksctl talosctl kapp aws gcloud az
        azcopy s3cmd s5cmd mc b2 wrangler supabase firebase rclone restic borg borgmatic
        pgbackrest duplicity tarsnap apt apk zypper brew conda ufw certbot cargo poetry
        uv:publish npm:publish npm:unpublish npm:deprecate pnpm:publish bun:publish deno:publish
        jsr dart flutter semantic-release release-it np nx rake make just gradle gradlew flatpak
        velero clusterctl vercel pg_resetwal airflow btrbk proxmox-backup-client
        systemctl:reboot systemctl:poweroff systemctl:halt systemctl:suspend
        task kafka-consumer-groups kafka-consumer-groups.sh curator pt-archiver atlas
        doctrine-migrations console nix-collect-garbage docker docker-compose""",
    "--dry": "task",
    "-dry-run": "terraform:state terragrunt:state",
    "--dryrun": "aws az b2",
    "--dryRun": "mongorestore",
    "--dry_run": "bq",
    "--check": "ansible ansible-playbook nft",
    "--preview-only": "pulumi",
    "--generate-cli-skeleton": "aws",
    "--what-if": "az",
    "--validate-only": "gcloud",
    "--no-execute-changeset": "aws sam",
    "--no-execute": "cdk",
    "--simulate": "apt apk",
    "--just-print": "apt make",
    "--no-act": "apt dpkg wipefs sfdisk",
    "--assumeno": "dnf",
    "--print": "pacman",
    "--test": "lvremove vgremove pvremove lvreduce lvresize pvcreate rpm iptables-restore",
    "--pretend": "artisan emerge sgdisk",
    "--sql": "alembic flask",
    "--plan": "manage.py django-admin django",
    "--dump-sql": "console",
    "--fake": "mc",
    "--list": "pg_restore",
    "-n": """rclone restic borg borgmatic s3cmd gsutil:rsync zfs zpool pg_resetwal btrbk
        task wipefs sfdisk mke2fs mkfs.ext2
        mkfs.ext3 mkfs.ext4 brew cargo rake make just""",
    "-N": "mkfs.xfs",
    "-s": "apt apk",
    "-t": "lvremove vgremove pvremove lvreduce lvresize pvcreate",
    "-C": "ansible ansible-playbook",
    "-c": "nft",
    "-m": "gradle gradlew",
    "-k": "shutdown",
}
_SWITCHED_OFF = {"false", "none", "no", "0"}

# Their arguments are another command's or a statement, so a "--help" among them is not theirs.
_CARRIERS = {"sudo", "sudoedit", "doas", "su", "pkexec", "run0", "runuser", "sql", "redis", "mongo"}

# Where a last "-h" halts, or asks for headers or for sizes that people can read.
_NO_SHORT_HELP = "shutdown halt poweroff reboot http https xh rsync chown chgrp chmod ln cp tar"


def is_dry_run(name: str, args: Sequence[str]) -> bool:
    """Whether the command only prints its help or its plan."""
    if name in _CARRIERS:
        return list(args) in (["--help"], ["-h"], ["--version"], ["-V"])
    words = list(takewhile(lambda word: word != "--", args))
    subcommand = without_global_options(name, words) if has_subcommands(name) else []
    names = {name, family(name), *(f"{family(name)}:{word}" for word in subcommand[:1])}
    return _asks_for_help(name, words, subcommand) or any(_is_dry(names, word) for word in words)


def _asks_for_help(name: str, words: list[str], subcommand: Sequence[str]) -> bool:
    if "--help" in words or "-help" in words or words in (["--version"], ["-V"]):
        return True
    # Before another word, "-h" is as likely to name a host.
    if words[-1:] == ["-h"] and name not in _NO_SHORT_HELP.split():
        return True
    if family(name) == "aws":
        return "help" in subcommand[-1:] and len(subcommand) <= 3
    return "help" in subcommand[:1]


def _is_dry(names: set[str], word: str) -> bool:
    option, _, value = word.partition("=")
    if not option.startswith("-") or value.lower() in _SWITCHED_OFF:
        return False
    spellings = [option]
    # A short cluster such as "-nv". A longer word is more likely an option with its value.
    if option[1:].isalpha() and len(option) <= 5:
        spellings += [f"-{letter}" for letter in option[1:]]
    return any(names.intersection(_DRY_RUNS.get(spelling, "").split()) for spelling in spellings)
