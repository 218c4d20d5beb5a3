from shlex import quote

import pytest

from conn.tools.registry import find
from tests.support.calls import call

DROP = ("sql", "DROP TABLE A -- drop table")


def given(line, stdin=None):
    return call(line, stdin).statements


@pytest.mark.parametrize(
    "line",
    [
        "psql -h db1 -Atc 'drop table a' shop",
        "psql '--command=drop /* old */ table a'",
        "mysql -pe -e'drop table a'",
        "mariadb -Nse 'drop table a;'",
        "sqlite3 -csv -separator , shop.db 'drop table a'",
        "sqlite3 -cmd 'drop table a' shop.db",
        "duckdb shop.db -c 'drop table a'",
        "sqlcmd -S db1 -Q 'drop table a'",
        "clickhouse client -q 'drop table a'",
        "bq --project_id p query --nouse_legacy_sql 'drop table a'",
        "aws --region r athena start-query-execution --query-string 'drop table a'",
        "heroku pg:psql -a shop -c 'drop table a'",
        "wrangler d1 execute shop --command 'drop table a'",
    ],
)
def test_a_statement_is_found_in_each_clients_arguments(line):
    assert given(line) == [DROP]


def test_arguments_and_input_both_count():
    assert given("psql -c 'select 1'", "drop table a;") == [("sql", "SELECT 1"), DROP]


@pytest.mark.parametrize(
    "line", ["psql -d 'drop table a'", "sqlite3 'drop table a'", "heroku logs -c 'drop table a'"]
)
def test_other_arguments_are_no_statements(line):
    assert given(line) == []


def test_only_clients_read_statements():
    assert given("cat", "drop table a") == []
    assert find("python3").typed_statements("drop table a") is None
    assert find("psql").typed_statements("drop table a;") == [DROP]


def test_a_scratch_database_has_nothing_to_lose_until_it_opens_a_file():
    assert given("sqlite3 :memory: 'drop table a'") == []
    assert given("sqlite3 /tmp/scratch.db 'drop table a'") == []
    assert given("sqlite3 /tmp/../srv/shop.db 'drop table a'") == [DROP]
    assert DROP in given("sqlite3 :memory:", ".open shop.db\ndrop table a;")


def test_a_redis_command_follows_the_options():
    assert given("redis-cli -h flushall -n 2 get Key") == [("redis", "GET Key")]
    assert given("valkey-cli", "select 1\n\nflushdb\n") == [
        ("redis", "SELECT 1"),
        ("redis", "FLUSHDB"),
    ]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("db.a . drop ( ) // old", "db.a.drop()"),
        ("db.a.find({text: '.drop()'}) /* .drop() */", 'db.a.find({text:"?"})'),
        ('db.runCommand({"dropDatabase": 1})', "db.runCommand({dropDatabase:1})"),
    ],
)
def test_mongo_scripts_lose_their_strings_and_comments(script, expected):
    assert given(f"mongosh --eval {quote(script)}") == [("mongo", expected)]


@pytest.mark.parametrize(
    ("line", "stdin"), [("psql -Xf db/update.sql", None), ("mysql shop", "db/update.sql")]
)
def test_a_file_is_named_and_its_name_is_not_read_as_sql(line, stdin):
    assert given(line, stdin) == [("sql", "\\I DB/UPDATE.SQL")]


def test_a_rehearsed_statement_does_not_run():
    assert given("bq query --dry_run 'drop table a'") == []
