"""Tools that run another command: in an environment, in a container or on another machine."""

from collections.abc import Sequence
from typing import NamedTuple

from conn.tools.tools_globals import family, global_options, without_global_options
from conn.tools.tools_options import from_first_operand, read, values
from conn.tools.tools_remote import remote_scripts


class Inner(NamedTuple):
    """A command that a tool runs, as words or as shell text."""

    argv: Sequence[str] = ()
    script: str | None = None
    # Its paths cannot be resolved from the line's own directory.
    remote: bool = False
    cwd: str | None = None


class Runner(NamedTuple):
    options: str = ""
    # Words before the command, such as a container's name. None: the command follows "--" only.
    operands: int | None = 0
    remote: bool = False
    # Options whose value is shell text.
    scripts: str = ""
    # The command's words are joined and given to a shell.
    joined: bool = False
    # The command is named by its package, perhaps with a version.
    packaged: bool = False
    # It always runs this program, with the words as its arguments.
    program: str | None = None


_UV = """--with= -w= --with-editable= --with-requirements= --from= -p= --python= --extra= --group=
    --only-group= --no-group= --no-extra= --package= --env-file= --directory= --project= --index=
    --index-url= -i= --extra-index-url= --default-index= --find-links= -f= --config-file=
    --cache-dir= --resolution= --prerelease= --exclude-newer= --color= --link-mode="""
_EXEC = "-e= --env= --env-file= -u= --user= -w= --workdir= --detach-keys= --index="
_RUN = f"""{_EXEC} -v= --volume= --volumes-from= --mount= --tmpfs= -p= --publish= --expose= --name=
    --entrypoint= --network= --net= --network-alias= --add-host= --dns= --ip= --link= -h=
    --hostname= -l= --label= --label-file= -m= --memory= --memory-swap= --cpus= --cpuset-cpus= -c=
    --cpu-shares= --gpus= --device= --shm-size= --ulimit= --pids-limit= --platform= --pull=
    --restart= --runtime= --cap-add= --cap-drop= --security-opt= --group-add= --userns= --pid=
    --ipc= --uts= --cgroupns= --pod= --secret= --sysctl= --log-driver= --log-opt= --cidfile= -a=
    --attach= --stop-signal= --stop-timeout= --health-cmd= --health-interval= --health-retries=
    --health-timeout= --health-start-period="""
_POD = "-c= --container= -f= --filename= --pod-running-timeout="

_NPX = Runner("-p= --package= -w= --workspace= --prefix=", scripts="-c= --call=", packaged=True)
_CONTAINER_EXEC = Runner(_EXEC, operands=1, remote=True)
_CONTAINER_RUN = Runner(_RUN, operands=1, remote=True)
_AFTER_DASHES = Runner(operands=None)
_REMOTE_AFTER_DASHES = Runner(operands=None, remote=True)
_PARALLEL_SSH = Runner("-h= -H= -l= -p= -o= -e= -t= -O= -x= -X=", remote=True, joined=True)
_KAMAL = Runner("-d= --destination= -h= --hosts= -r= --roles=", remote=True, joined=True)
_TMUX = Runner("-s= -n= -t= -c= -e= -x= -y= -l= -F=", joined=True)

_RUNNERS = {
    "uv run": Runner(_UV),
    "uv tool run": Runner(_UV, packaged=True),
    "uvx": Runner(_UV, packaged=True),
    "pipx run": Runner("--spec= --python= --index-url= --pip-args=", packaged=True),
    "poetry run": Runner(),
    "pipenv run": Runner(),
    "hatch run": Runner(),
    "rye run": Runner(),
    "pixi run": Runner("-e= --environment= --manifest-path="),
    "conda run": Runner("-n= --name= -p= --prefix= --cwd="),
    "pyenv exec": Runner(),
    "npx": _NPX,
    "npm exec": _NPX,
    "npm x": _NPX,
    "bun x": _NPX,
    "pnpm exec": Runner(),
    "pnpm dlx": Runner("--package=", packaged=True),
    "yarn exec": Runner(),
    "yarn dlx": Runner("-p= --package=", packaged=True),
    "lerna exec": Runner("--scope= --ignore= --concurrency=", remote=True, joined=True),
    "corepack": Runner(packaged=True),
    "volta run": Runner("--node= --npm= --yarn= --pnpm= --env="),
    "fnm exec": Runner("--using="),
    "cross-env": Runner(),
    "bundle exec": Runner("--gemfile="),
    "rbenv exec": Runner(),
    "spring": Runner(),
    "foreman run": Runner("-e= --env="),
    "composer exec": Runner(),
    "sail": Runner(remote=True),
    "ddev exec": Runner("-s= --service= -d= --dir=", remote=True, joined=True),
    "lando": Runner(remote=True),
    "symfony": Runner(),
    "rvm": Runner(operands=2),
    "nvm exec": Runner(operands=1),
    "stack exec": Runner(),
    "cabal exec": Runner(),
    "opam exec": Runner("--switch="),
    "envchain": Runner(operands=1),
    "saml2aws exec": Runner("-a= --idp-account= -p= --profile= --exec-profile="),
    "bws run": _AFTER_DASHES,
    "rustup run": Runner(operands=1),
    "asdf exec": Runner(),
    "mise exec": Runner(operands=None, scripts="-c= --command="),
    "mise x": Runner(operands=None, scripts="-c= --command="),
    "direnv exec": Runner(operands=1),
    "devbox run": Runner("-c= --config= -e= --env="),
    "nix-shell": Runner(operands=None, scripts="--run= --command="),
    "dotenv": Runner("-e= -f= --file= -v= -c="),
    "dotenv run": Runner(),
    "dotenvx run": _AFTER_DASHES,
    "env-cmd": Runner("-f= --file= -e= --environments="),
    "aws-vault exec": Runner("-d= --duration= --region= -t= --mfa-token=", operands=1),
    "op run": _AFTER_DASHES,
    "infisical run": Runner(operands=None, scripts="-c= --command="),
    "doppler run": Runner(operands=None, scripts="--command="),
    "chamber exec": _AFTER_DASHES,
    "sops exec-env": Runner(operands=1, joined=True),
    "railway run": Runner("-s= --service= -e= --environment="),
    "xvfb-run": Runner("-n= -s= -e= -f= -p= -w="),
    "tmux new": _TMUX,
    "tmux new-session": _TMUX,
    "tmux new-window": _TMUX,
    "tmux split-window": _TMUX,
    "terramate run": Runner("--tags= -C=", remote=True),
    "k3s": Runner(),
    "microk8s": Runner(),
    "docker exec": _CONTAINER_EXEC,
    "docker container exec": _CONTAINER_EXEC,
    "docker compose exec": _CONTAINER_EXEC,
    "docker run": _CONTAINER_RUN,
    "docker container run": _CONTAINER_RUN,
    "docker compose run": _CONTAINER_RUN,
    "crictl exec": _CONTAINER_EXEC,
    "kubectl exec": Runner(_POD, operands=1, remote=True),
    "kubectl rsh": Runner(_POD, operands=1, remote=True),
    "kubectl run": _REMOTE_AFTER_DASHES,
    "kubectl debug": _REMOTE_AFTER_DASHES,
    "minikube kubectl": Runner(program="kubectl"),
    "minikube ssh": Runner("-n= --node=", remote=True, joined=True),
    "lxc exec": Runner("--cwd= --env= --user= --group=", operands=1, remote=True),
    "multipass exec": Runner("-d=", operands=1, remote=True),
    "vagrant ssh": Runner(operands=None, remote=True, scripts="-c= --command=", joined=True),
    "limactl shell": Runner("--workdir= --shell=", operands=1, remote=True),
    "colima ssh": _REMOTE_AFTER_DASHES,
    "docker machine ssh": Runner("--username=", remote=True, joined=True),
    "distrobox enter": _REMOTE_AFTER_DASHES,
    "toolbox run": Runner("-c= --container= -d= --distro= -r= --release=", remote=True),
    "devcontainer exec": Runner("--workspace-folder= --config= --container-id=", remote=True),
    "pct exec": Runner(operands=1, remote=True),
    "nomad alloc exec": Runner("-task= -namespace= -job", operands=1, remote=True),
    "gh codespace ssh": Runner(operands=None, remote=True, joined=True),
    "kamal app exec": _KAMAL,
    "kamal server exec": _KAMAL,
    "dokku run": Runner(operands=1, remote=True),
    "eb ssh": Runner(operands=None, remote=True, scripts="-c= --command="),
    "cf ssh": Runner(operands=None, remote=True, scripts="-c= --command="),
    "docker-machine ssh": Runner(operands=1, remote=True, joined=True),
    "mosh": Runner("--ssh= -p= --port=", operands=1, remote=True),
    "adb shell": Runner(remote=True, joined=True),
    "heroku run": Runner("-a= --app= -r= --remote= -s= --size= -e=", remote=True, joined=True),
    "fly ssh console": Runner(operands=None, remote=True, scripts="-C= --command="),
    "gcloud compute ssh": Runner(operands=None, remote=True, scripts="--command=", joined=True),
    "doctl compute ssh": Runner(operands=None, remote=True, scripts="--ssh-command="),
    "aws ecs execute-command": Runner(operands=None, remote=True, scripts="--command="),
    "az container exec": Runner(operands=None, remote=True, scripts="--exec-command="),
    "az vm run-command": Runner(operands=None, remote=True, scripts="--scripts="),
    "az aks command": Runner(operands=None, remote=True, scripts="-c= --command="),
    "tsh ssh": Runner("-l= --login= -p= --port=", operands=1, remote=True, joined=True),
    "tailscale ssh": Runner(operands=1, remote=True, joined=True),
    "pdsh": Runner("-w= -x= -g= -l= -R= -f= -t= -u=", remote=True, joined=True),
    "clush": Runner("-w= -x= -g= -l= -f= -t= -u= -o=", remote=True, joined=True),
    "pssh": _PARALLEL_SSH,
    "parallel-ssh": _PARALLEL_SSH,
}
_RUNNING_TOOLS = {path.split()[0] for path in _RUNNERS}

# The options that change a runner's directory, and those that leave it unknown.
_DIRECTORY = {
    "uv": "--directory=",
    "poetry": "-C= --directory=",
    "conda": "--cwd=",
    "pnpm": "-C= --dir=",
    "yarn": "--cwd=",
    "bun": "--cwd=",
    "tmux": "-c=",
}
_OTHER_PACKAGES = {"-r", "--recursive", "-F", "--filter", "-w", "--workspace", "--workspaces"}

# Interpreters' options, and the scripts that are a framework's own command.
_INTERPRETERS = {
    "python": "-m= -c= -W= -X=",
    "php": "-d= -c= -r=",
    "ruby": "-I= -r= -e=",
    "node": "-r= --require= --import= -e= -p= --env-file=",
}
_FRAMEWORK_SCRIPTS = {"manage.py", "setup.py", "artisan", "console", "rails", "rake", "ace"}

# `yarn X` may name a script or a subcommand; these names are programs, or scripts that start them.
_NODE_PROGRAMS = """prisma sequelize sequelize-cli knex typeorm drizzle-kit mikro-orm db-migrate
    cdk cdktf serverless sls sst pulumi supabase firebase wrangler vercel netlify lerna changeset
    vsce semantic-release release-it rimraf dotenv cross-env pm2 ampx
    node-pg-migrate dbmate np"""

# Packages and images that are not named after the program that they start.
_PROGRAM_IN = {
    "aws-cdk": "cdk",
    "aws-cli": "aws",
    "awscli": "aws",
    "cdktf-cli": "cdktf",
    "dotenv-cli": "dotenv",
    "firebase-tools": "firebase",
    "netlify-cli": "netlify",
    "opentofu": "tofu",
    "@changesets/cli": "changeset",
    "@dotenvx/dotenvx": "dotenvx",
    "@railway/cli": "railway",
}
_TOOL_IMAGES = {"aws", "terraform", "tofu", "kubectl", "helm", "rclone", "restic", "flyway", "mc"}

_NIX_COMMAND = ("-c", "--command")


def inner_commands(name: str, args: Sequence[str]) -> list[Inner]:
    """What the tool would run; nothing for a tool that is no runner."""
    tool = family(name)
    if (interpreter := name.rstrip("0123456789.")) in _INTERPRETERS:
        return _interpreted(interpreter, args)
    if scripts := remote_scripts(tool, args):
        return [Inner(script=script, remote=True) for script in scripts]
    if tool == "nix":
        starts = [at + 1 for at, word in enumerate(args[:-1]) if word in _NIX_COMMAND]
        return [Inner(args[start:]) for start in starts[:1]]
    if tool.partition(" ")[0] not in _RUNNING_TOOLS:
        return []
    words = without_global_options(name, args)
    for depth in (2, 1, 0):
        runner = _RUNNERS.get(" ".join([tool, *words[:depth]])) if depth <= len(words) else None
        if runner:
            return _placed(_run_by(runner, words[depth:]), tool, args)
    if tool in ("npm", "yarn", "pnpm", "bun"):
        return _placed(_node_program(name, words), tool, args)
    return []


def _run_by(runner: Runner, args: Sequence[str]) -> list[Inner]:
    command = _command(runner, args)
    own = args[: len(args) - len(command)]
    scripts = values(own, runner.options, runner.scripts)
    inners = [Inner(script=script, remote=runner.remote) for script in scripts]
    if runner is _CONTAINER_RUN:
        command = _in_image(args)
    if not command:
        return inners
    if runner.joined:
        return [*inners, Inner(script=" ".join(command), remote=runner.remote)]
    if runner.packaged and (program := _program_in(command[0])) != command[0]:
        command = [program, *command[1:]]
    if runner.program:
        command = [runner.program, *command]
    elif "=" in command[0]:
        command = ["env", *command]
    return [*inners, Inner(command, remote=runner.remote)]


def _command(runner: Runner, args: Sequence[str]) -> Sequence[str]:
    """What is left after the runner's own options and operands."""
    passed = 0
    for argument in read(args, f"{runner.options} {runner.scripts}"):
        if argument.option == "--":
            return args[argument.end :]
        if argument.option is None:
            if passed == runner.operands:
                return args[argument.start :]
            passed += 1
    return ()


def _in_image(args: Sequence[str]) -> Sequence[str]:
    """The command of `docker run`, with the entry point where that is known."""
    rest = from_first_operand(args, _RUN)
    if not rest:
        return ()
    image, command = rest[0], rest[1:]
    entry_point = values(args[: -len(rest)], _RUN, "--entrypoint=")[-1:]
    if any(entry_point):
        return [*entry_point, *command]
    program = _program_in(image.rpartition("/")[2].partition(":")[0])
    if program in _TOOL_IMAGES and program not in command[:1]:
        return [program, *command]
    return () if command and command[0].startswith("-") else command


def _program_in(package: str) -> str:
    """The program in a package that may be written with a version: "aws-cdk@2", "twine==6"."""
    name = package[:1] + package[1:].partition("@")[0].partition("==")[0]
    return _PROGRAM_IN.get(name) or (name.partition("/")[2] if name.startswith("@") else name)


def _placed(inners: list[Inner], tool: str, args: Sequence[str]) -> list[Inner]:
    """Give the commands the directory that the runner's options choose."""
    if not inners or (tool not in _DIRECTORY and tool not in ("npm", "npx")):
        return inners
    own = args[: len(args) - len(inners[-1].argv)]
    options = global_options(tool)
    if tool != "uv" and any(a.option in _OTHER_PACKAGES for a in read(own, options)):
        return [inner._replace(remote=True) for inner in inners]
    directories = values(own, options, _DIRECTORY.get(tool, ""))
    return [inner._replace(cwd=directories[-1]) for inner in inners] if directories else inners


def _node_program(manager: str, words: Sequence[str]) -> list[Inner]:
    if len(words) > 2 and words[0] == "workspace":
        return [Inner([manager, *words[2:]], remote=True)]
    command = words[1:] if "run" in words[:1] else words
    command = [word for word in command if word != "--"]
    return [Inner(command)] if command and command[0] in _NODE_PROGRAMS.split() else []


def _interpreted(interpreter: str, args: Sequence[str]) -> list[Inner]:
    for option, value, start, end in read(args, _INTERPRETERS[interpreter]):
        if value is None:
            continue
        if interpreter == "python" and option == "-m":
            return [Inner([_PROGRAM_IN.get(value, value), *args[end:]])]
        if interpreter == "python" and option == "-c":
            break
        if option is None:
            return [Inner(args[start:])] if value.rpartition("/")[2] in _FRAMEWORK_SCRIPTS else []
    return []
