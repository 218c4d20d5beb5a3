"""The statements that a database client would run, in a form that rules can match.

SQL is upper case with its strings as '?', and ends in a comment such as "-- drop table" when it
loses data. SQL that is read from a file or a command, and so is not seen, is "\\I" and its source,
as psql would have it. A Redis command has its name in upper case. MongoDB's JavaScript has no
comments or spaces, and its strings are "?".
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from conn.tools.tools_dry_runs import is_dry_run
from conn.tools.tools_globals import family, without_global_options
from conn.tools.tools_options import read, values


class Client(NamedTuple):
    language: str
    # The options whose value is a statement.
    statement_options: str = ""
    other_options: str = ""
    # How many operands stand before those that are statements. None: no operand is one.
    operands: int | None = None
    file_options: str = ""


_PSQL = Client(
    "sql", "-c= --command=", "-h= -p= -U= -d= -v= -o= -F= -P= -R= -T= -L=", None, "-f= --file="
)
_MYSQL = Client("sql", "-e= --execute= --init-command=", "-h= -P= -u= -D= -S=")
_SQLITE = Client(
    "sql",
    "-cmd= --cmd= -c= -s=",
    "-init= -separator= -newline= -nullvalue= -vfs= -csv -column -json -readonly -ascii -stats"
    " -batch -echo -list -safe -interactive -unsigned -tabs -box -header -noheader -line -bail",
    operands=1,
)
_CLICKHOUSE = Client("sql", "-q= --query=", "-h= -u= -d=")
_EXECUTE = Client("sql", "-e= --execute=")
_SQL_ON_STDIN = Client("sql")
_REDIS = Client(
    "redis",
    other_options="""-h= -p= -s= -a= -u= -n= -r= -i= -d= -D= -t= --user= --pass= --pattern= --count=
        --cacert= --cacertdir= --cert= --key= --sni= --rdb= --eval= --cluster= --pipe-timeout=""",
    operands=0,
)
_MONGO = Client("mongo", "--eval=")

_CLIENTS = {
    "psql": _PSQL,
    "pgcli": _PSQL,
    "usql": _PSQL,
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
    "mycli": _MYSQL,
    "mysqlsh": _MYSQL,
    "sqlite": _SQLITE,
    "sqlite3": _SQLITE,
    "duckdb": _SQLITE,
    "litecli": _EXECUTE,
    "sqlcmd": Client("sql", "-Q= -q= --query=", "-S= -U= -P= -d=", None, "-i="),
    "sqlplus": _SQL_ON_STDIN,
    "clickhouse": _CLICKHOUSE,
    "clickhouse-client": _CLICKHOUSE,
    "cqlsh": _EXECUTE,
    "cockroach": _EXECUTE,
    "vsql": _PSQL,
    "ysqlsh": _PSQL,
    "mssql-cli": Client("sql", "-Q= --query=", "-S= -U= -P= -d="),
    "sqlcl": _SQL_ON_STDIN,
    "impala-shell": Client("sql", "-q= --query="),
    "trino": _EXECUTE,
    "presto": _EXECUTE,
    "hive": _EXECUTE,
    "beeline": _EXECUTE,
    "spark-sql": _EXECUTE,
    "snowsql": Client("sql", "-q= --query="),
    "influx": Client("sql", "-execute="),
    "cypher-shell": Client("sql", "", "-a= -u= -p= -d= -f= --format=", operands=0),
    "redis-cli": _REDIS,
    "valkey-cli": _REDIS,
    "keydb-cli": _REDIS,
    "iredis": _REDIS,
    "mongo": _MONGO,
    "mongosh": _MONGO,
}
CLIENTS = frozenset(_CLIENTS)

# Larger tools that hold a client, by the subcommand that starts it.
_CLIENTS_WITHIN = {
    "aws": {
        "athena start-query-execution": Client("sql", "--query-string="),
        "dynamodb execute-statement": Client("sql", "--statement="),
        "rds-data execute-statement": Client("sql", "--sql="),
        "redshift-data execute-statement": Client("sql", "--sql="),
    },
    "bq": {"query": Client("sql", operands=0)},
    "gcloud": {"spanner databases": Client("sql", "--sql= --ddl="), "sql connect": _SQL_ON_STDIN},
    "heroku": {"pg:psql": _PSQL, "psql": _PSQL, "redis:cli": Client("redis")},
    "fly": {"postgres connect": _SQL_ON_STDIN, "pg connect": _SQL_ON_STDIN},
    "dolt": {"sql": Client("sql", "-q= --query=")},
    "drush": {"sql:query": Client("sql", operands=0), "sqlq": Client("sql", operands=0)},
    "pscale": {"shell": _SQL_ON_STDIN},
    "sqlite-utils": {"query": Client("sql", operands=1)},
    "manage.py": {"dbshell": _SQL_ON_STDIN},
    "prisma": {"db execute": Client("sql", file_options="--file=")},
    "rails": {"dbconsole": _SQL_ON_STDIN, "db": _SQL_ON_STDIN},
    "snow": {"sql": Client("sql", "-q= --query=")},
    "turso": {"db shell": Client("sql", operands=1)},
    "wp": {"db query": Client("sql", operands=0)},
    "wrangler": {"d1 execute": Client("sql", "--command=", file_options="--file=")},
}

# Input that is redirected from a file comes as the file's name, and a command's as "$(command)".
_FILE_NAME = r"[^\s;.][^\s;]*[./][^\s;]+|\.\.?/[^\s;]+"
_JAVASCRIPT_NOISE = r"""(?s)("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')(\s*:)?|//[^\n]*|/\*.*?\*/|\s+"""


def statements(name: str, args: Sequence[str], stdin: str | None) -> list[tuple[str, str]]:
    """Each (language, statement) in a client's arguments and standard input."""
    found = _client(name, args)
    if found is None:
        return []
    client, args = found
    texts = _texts(client, args)
    sources = values(
        args, f"{client.statement_options} {client.other_options}", client.file_options
    )
    if stdin and client.language == "sql" and re.fullmatch(_FILE_NAME, stdin):
        sources.append(stdin)
    elif stdin:
        texts.append(stdin)
        sources += [stdin] if client.language == "sql" and stdin.startswith("$(") else []
    if client is _SQLITE and _is_throwaway(args, texts):
        return []
    seen = [statement for text in texts for statement in _read(client.language, text)]
    return seen + [("sql", " ".join(["\\I", *source.upper().split()])) for source in sources]


def typed_statements(program: str, text: str) -> list[tuple[str, str]] | None:
    """The statements in a line typed into `program`; None when it is no database client."""
    client = _CLIENTS.get(program)
    return _read(client.language, text) if client else None


def _client(name: str, args: Sequence[str]) -> tuple[Client, Sequence[str]] | None:
    if name in _CLIENTS:
        return _CLIENTS[name], args
    for subcommand, client in _CLIENTS_WITHIN.get(family(name), {}).items():
        words, path = without_global_options(name, args), subcommand.split()
        if list(words[: len(path)]) == path:
            return None if is_dry_run(name, args) else (client, words[len(path) :])
    return None


def _texts(client: Client, args: Sequence[str]) -> list[str]:
    if client is _MYSQL:
        # A password is attached to its option, and its letters are no further options.
        args = [word for word in args if not word.startswith("-p")]
    texts = values(args, f"{client.other_options} {client.file_options}", client.statement_options)
    if client.operands is None:
        return texts
    operands = _operands(client, args)[client.operands :]
    if client.language == "redis":
        # "--cluster call NODE COMMAND" runs the command on every node.
        operands = operands[1:] if "call" in values(args, "", "--cluster=") else operands
        return [" ".join(" ".join(operands).splitlines())]
    return texts + operands


def _operands(client: Client, args: Sequence[str]) -> list[str]:
    options = f"{client.statement_options} {client.other_options}"
    return [args[argument.start] for argument in read(args, options) if argument.option is None]


def _is_throwaway(args: Sequence[str], texts: list[str]) -> bool:
    """Whether SQLite or DuckDB works on a database in memory, or on a scratch file."""
    opens_a_file = any(re.search(r"(?i)\battach\b|\.open\b", text) for text in texts)
    database = "".join(_operands(_SQLITE, args)[:1])
    return bool(re.fullmatch(r"(:memory:|/tmp/[\w.-]+)?", database)) and not opens_a_file


def _read(language: str, text: str) -> list[tuple[str, str]]:
    if language == "redis":
        commands = (line.split() for line in text.splitlines() if line.strip())
        return [(language, " ".join([name.upper(), *rest])) for name, *rest in commands]
    if language == "mongo":
        return [(language, re.sub(_JAVASCRIPT_NOISE, _without_noise, text))]
    from conn.tools import sql

    return [
        (language, f"{s.normalised} -- {s.danger}" if s.danger else s.normalised)
        for s in sql.statements(text)
    ]


def _without_noise(match: re.Match[str]) -> str:
    string, colon = match.groups()
    # A quoted key keeps its name: {"dropDatabase": 1} is a command.
    return f"{string[1:-1]}:" if colon else '"?"' if string else ""
