"""The machine itself: disks, services, the firewall and system packages."""

from conn.tools.launch import Runner
from conn.tools.reads import always
from conn.tools.tool import Tool, each

_SIMULATED = Tool(options="-y -q", dry_run="-s --simulate --dry-run --just-print --no-act")
_APT = "-o= --option= -c= --config-file= -t= --target-release="
_POWER = "halt poweroff reboot kexec suspend hibernate hybrid-sleep rescue emergency"
_IP_ACTIONS = Tool(abbreviates=True, subcommands=each("show delete flush"))

TOOLS = [
    *each("ps id whoami uname uptime free", Tool(reads=always)),
    Tool("shutdown", options="-h -r", dry_run="-k"),
    *each("halt poweroff reboot", Tool(options="-h")),
    Tool(
        "systemctl",
        global_options="""-H= --host= -M= --machine= -t= --type= -p= --property= -s= --signal=
            --root= --state= --job-mode= --kill-whom= -n= --lines= -o= --output= --message=
            --when=""",
        # It takes --dry-run for any verb, and heeds it for these alone.
        subcommands=[
            *each(_POWER, Tool(dry_run="--dry-run")),
            *each("status show cat"),
            Tool("stop", "condstop"),
            Tool("try-restart", "condrestart"),
        ],
    ),
    Tool(
        "supervisorctl",
        global_options="-c= --configuration= -s= --serverurl= -u= --username= -p= --password=",
    ),
    Tool("launchctl", subcommands=each("asuser bsexec", Tool(runner=Runner(operands=1)))),
    Tool("apachectl", "apache2ctl"),
    Tool("pm2", global_options="", started_by="yarn"),
    Tool("mke2fs", "mkfs.ext2 mkfs.ext3 mkfs.ext4", options="-F -q -v -L= -t=", dry_run="-n"),
    Tool("mkfs.xfs", options="-f -L=", dry_run="-N"),
    Tool("wipefs", options="-a -f -o= -t=", spellings="--all --offset", dry_run="-n --no-act"),
    Tool("sfdisk", dry_run="-n --no-act"),
    # With --pretend, --replicate still writes to the second disk.
    Tool("sgdisk"),
    Tool("mdadm", spellings="--create --zero-superblock --stop --fail --remove --grow"),
    *each(
        "lvremove vgremove pvremove lvreduce lvresize pvcreate",
        Tool(options="-f -v -y", dry_run="-t --test"),
    ),
    Tool(
        "zfs",
        global_options="",
        subcommands=[Tool("destroy", options="-d -f -p -r -R -v", dry_run="-n")],
    ),
    Tool("zpool", global_options=""),
    Tool(
        "btrfs",
        global_options="--format=",
        abbreviates=True,
        subcommands=each(
            "subvolume device", Tool(abbreviates=True, subcommands=each("delete remove"))
        ),
    ),
    # With --dry-run, `reset` still resets, and `enable` and `disable` still change its settings.
    Tool(
        "ufw",
        global_options="",
        subcommands=each(
            "allow deny reject limit delete insert prepend route default", Tool(dry_run="--dry-run")
        ),
    ),
    Tool(
        "nft",
        global_options="-I= --includepath= -D= --define=",
        options="-f=",
        dry_run="-c --check",
    ),
    Tool(
        "iptables",
        "iptables-nft iptables-legacy",
        spellings="--flush --policy --delete --append --insert",
    ),
    Tool(
        "iptables-restore",
        "ip6tables-restore iptables-nft-restore iptables-legacy-restore",
        dry_run="--test",
    ),
    Tool(
        "ip",
        global_options="-n= -netns= -f= -family=",
        abbreviates=True,
        subcommands=[
            *each("address route", _IP_ACTIONS),
            Tool("link", abbreviates=True, subcommands=each("delete")),
        ],
    ),
    Tool(
        "apt",
        "apt-get aptitude",
        global_options=_APT,
        subcommands=each("install remove purge autoremove autopurge", _SIMULATED),
    ),
    Tool("nala", global_options=_APT),
    # After a package's name, --no-act is the name of another.
    Tool("dpkg", in_order=True, dry_run="--no-act --dry-run --simulate"),
    Tool(
        "dnf",
        "dnf5 yum microdnf",
        global_options="""-c= --config= --enablerepo= --disablerepo= --installroot= --releasever=
            --setopt=""",
        dry_run="--assumeno",
    ),
    Tool("rpm", dry_run="--test"),
    Tool(
        "zypper",
        global_options="-c= --config= -R= --root=",
        subcommands=[
            Tool("remove", "rm", dry_run="--dry-run"),
            Tool("install", "in", dry_run="--dry-run"),
        ],
    ),
    Tool(
        "apk",
        global_options="-p= --root= -X= --repository=",
        subcommands=[Tool("del", dry_run="-s --simulate")],
    ),
    Tool("pacman", spellings="--remove", dry_run="--print"),
    Tool(
        "brew",
        global_options="",
        groups="services",
        subcommands=[Tool("autoremove", dry_run="-n --dry-run"), Tool("uninstall", "uninstal")],
    ),
    Tool("snap", global_options=""),
    Tool("flatpak", global_options="--installation="),
]
