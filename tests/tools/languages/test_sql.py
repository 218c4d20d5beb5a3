import pytest

from conn.tools.languages.sql import statements

DANGEROUS = {
    "drop database": ["drop database if exists shop", "use a\nGO\nDROP DATABASE b\nGO"],
    "drop schema": ["Drop Schema public cascade;"],
    "drop table": [
        "select 1; drop\n\ttable a", "/* a */ drop/**/table a", "-- it's\ndrop table a",
        "# it's\ndrop table a", 'drop table"a"', "/*!40000 DROP TABLE a */",
        r"select 'c:\'; drop table a", r"select 'it\'s'; drop table a", "select 1--1; drop table a",
        "/* /* */ drop table a", "/* /* */ ' */ drop table a", "\\c shop\ndrop table a",
        ".mode csv\ndrop table a", "select 1\\G drop table a", "use shop drop table a",
        "do $$ begin drop table a; end $$", "do $x$ begin execute 'drop table ' || t; end $x$",
        "select 'drop table ' || name from t \\gexec", "if object_id('a') is not null drop table a",
        "exec('drop table a')", "delimiter $$\nselect 1$$ drop table a$$", "drop table $a$b",
    ],
    "drop column": ["alter table a drop column b", "alter table a add c int, drop b"],
    "drop object": ["drop index a", "drop role app", "drop materialized view a"],
    "truncate table": ["truncate a", "begin; TRUNCATE TABLE a; commit"],
    "delete all rows": [
        "delete from a", "delete from a -- where b", "delete from a where 1 = 1", "delete a",
        "delete from a where (true)", "delete from a where b = 2 or 1=1", 'delete from "where"',
        "delete from a where id = id returning *", "explain analyze delete from a",
        "with d as (delete from a returning *) select * from d where b",
    ],
    "update all rows": [
        "update a set b = 'where c'", "update a set b = (select c from d where e)",
        "with x as (select 1 where y) update a set b = 1",
    ],
}  # fmt: skip

HARMLESS = [
    "select 'drop table a; truncate b'", "select 'it''s; drop table a'", "-- drop table a",
    "/* ; drop table a */ select 1", 'select "a; drop table b"', "select $$; drop table a$$",
    "delete from a where id = 3", "delete from a where 1=1 and b", "update a set b = 1 where c",
    "explain delete from a", "select truncate(a, 2), deleted, last_update from b for update",
    "alter table a alter b drop not null", "alter table a alter b drop default",
    "create table a (b int references c on delete cascade on update set null)",
    "create function f() returns void as $$ begin x; delete from a; end $$ language plpgsql",
    "grant delete, truncate on a to b", "insert into a values (1) on conflict do update set b = 1",
    "drop temporary table a", "\\h drop table", ".schema a", "", ";;",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "danger"), [(text, danger) for danger, texts in DANGEROUS.items() for text in texts]
)
def test_danger_is_named(text, danger):
    assert {found.danger for found in statements(text)} - {None} == {danger}


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless_text_has_no_danger(text):
    assert [found for found in statements(text) if found.danger] == []


def test_statements_are_normalised():
    text = "update `a b`  set c='x;y' -- why\n where \"id\" = 3;\n.tables\nselect 1;"
    assert [found.normalised for found in statements(text)] == [
        "UPDATE A_B SET C='?' WHERE ID = 3",
        ".TABLES",
        "SELECT 1",
    ]
