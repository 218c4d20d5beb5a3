"""Build tools, whose operands name the tasks to run."""

from conn.tools.tool import Tool

_MAKE = """-C= --directory= -f= --file= --makefile= -I= --include-dir= -o= --old-file= -W=
    --what-if= -E= --eval= -B -d -e -i -k -r -R -s -w"""
_JUST = """-f= --justfile= -d= --working-directory= -E= --dotenv-path= --dotenv-filename= --shell=
    --color= -s= --show="""
_TASK = "-d= --dir= -t= --taskfile= -o= --output= -C= --concurrency= -v -s"

TOOLS = [
    # With -n it still runs the whole of each line that has $(MAKE) in it or "+" before it.
    Tool("make", "gmake gnumake", options=_MAKE, takes_targets=True, own_folder="make -C FOLDER"),
    # What follows a recipe's name is given to the recipe.
    Tool("just", options=_JUST, takes_targets=True, in_order=True, dry_run="-n --dry-run"),
    Tool("task", "go-task", options=_TASK, takes_targets=True, dry_run="-n --dry"),
    Tool("rake", options="-f= -C= -r= -I=", dry_run="-n --dry-run", started_by="interpreter"),
    # With --dry-run, many versions still run the tasks of included builds.
    Tool("gradle", "gradlew", options="-p= -x= -P= -D="),
    Tool("mvn", "mvnw mvnd", options="-P= --activate-profiles= -pl= --projects= -f= -s="),
]
