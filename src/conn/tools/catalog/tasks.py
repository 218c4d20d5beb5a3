"""Build tools, whose operands name the tasks to run."""

from conn.tools.tool import Tool

_MAKE = """-C= --directory= -f= --file= --makefile= -I= --include-dir= -o= --old-file= -W=
    --what-if= -E= --eval= -B -d -e -i -k -r -R -s -w"""
_JUST = """-f= --justfile= -d= --working-directory= -E= --dotenv-path= --dotenv-filename= --shell=
    --color= -s= --show="""
_TASK = "-d= --dir= -t= --taskfile= -o= --output= -C= --concurrency= -v -s"

TOOLS = [
    Tool(
        "make",
        "gmake gnumake",
        options=_MAKE,
        takes_targets=True,
        dry_run="-n --dry-run --just-print --recon",
        own_folder="make -C FOLDER",
    ),
    # What follows a recipe's name is given to the recipe.
    Tool("just", options=_JUST, takes_targets=True, in_order=True, dry_run="-n --dry-run"),
    Tool("task", "go-task", options=_TASK, takes_targets=True, dry_run="-n --dry"),
    Tool("rake", options="-f= -C= -r= -I=", dry_run="-n --dry-run", started_by="interpreter"),
    Tool("gradle", "gradlew", options="-p= -x= -P= -D=", dry_run="-m --dry-run"),
    Tool("mvn", "mvnw mvnd", options="-P= --activate-profiles= -pl= --projects= -f= -s="),
]
