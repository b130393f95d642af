"""What makes `diff` fail: each harm beside look-alikes that must pass."""

import random
import re
import shutil

import pytest
from conftest import ROOT
from git_support import table

FAILS = "The deploy will fail"
HARMS = "The deploy will succeed, but it does harm"
SUCCEEDS = "The deploy will succeed. "


def kept(name, query, options=""):
    """A table that running its file again does not make anew."""
    return table(name, query, options, verb="CREATE")


def task(name, body, how="SCHEDULE = '60 minutes'"):
    return f"CREATE OR REPLACE TASK {name} WAREHOUSE = wh {how} AS {body};\nALTER TASK {name} RESUME;\n"


def procedure(name, body):
    return f"CREATE OR REPLACE PROCEDURE {name} RETURNS INT EXECUTE AS OWNER AS $$ BEGIN {body}; END $$;\n"


class Change:
    def __init__(self, workspace, before, after, *arguments):
        for side in ("old", "new"):
            shutil.rmtree(workspace.folder / side, ignore_errors=True)
        workspace.write({f"old/{name}": text for name, text in before.items()})
        workspace.write({f"new/{name}": text for name, text in (before | after).items() if text is not None})
        (workspace.folder / "new").mkdir(exist_ok=True)
        self.json = workspace.json("diff", "old", "new", *arguments)
        done = workspace.run("diff", "old", "new", *arguments)
        self.status, self.text = done.returncode, done.stdout
        self.headline = " ".join(self.text.split("\n\n")[0].split())
        self.errors = [(it["rule"], it["object"]) for it in self.json["findings"] if it["severity"] == "error"]
        self.others = {it["name"]: (it["kind"], it["change"], it["edits"]) for it in self.json["other_changes"]}


ORDERS = "CREATE TABLE d.s.orders (id INT, amount INT, region TEXT);\n"
READER = kept("d.s.r", "SELECT id, amount FROM d.s.orders")
STREAM = "CREATE STREAM d.s.r ON TABLE d.s.orders;\n"
DOUBLED = "CREATE FUNCTION d.s.twice(x INT) RETURNS INT IMMUTABLE AS 'x * 2';\n"
DOUBLED_TEXT = "CREATE FUNCTION d.s.twice(x TEXT, y TEXT) RETURNS TEXT IMMUTABLE AS 'x || y';\n"
CALLER = kept("d.s.r", "SELECT d.s.twice(id) AS x FROM d.s.orders")
COPY = "COPY INTO d.s.orders FROM @d.s.inbox FILE_FORMAT = (FORMAT_NAME = 'd.s.csv')"
LOADING = "CREATE STAGE d.s.inbox;\nCREATE FILE FORMAT d.s.csv TYPE = CSV;\n"
INSERT = "INSERT INTO d.s.log SELECT id, amount FROM d.s.orders"
DROP_AMOUNT = "ALTER TABLE d.s.orders DROP COLUMN amount;"
DROP_REGION = "ALTER TABLE d.s.orders DROP COLUMN region;"

# What is defined, the user, what breaks it, and a look-alike.
TAKEN_AWAY = {
    "table": (ORDERS, READER, "DROP TABLE d.s.orders;", "DROP TABLE IF EXISTS d.other.orders;"),
    "renamed table": (ORDERS, READER, "ALTER TABLE d.s.orders RENAME TO d.s.old;", "ALTER TABLE d.s.x RENAME TO y;"),
    "column": (ORDERS, READER, DROP_AMOUNT, DROP_REGION),
    "renamed column": (ORDERS, READER, "ALTER TABLE d.s.orders RENAME COLUMN amount TO total;", DROP_REGION),
    "excluded column": (ORDERS, kept("d.s.r", "SELECT * EXCLUDE amount FROM d.s.orders"), DROP_AMOUNT, DROP_REGION),
    "column under a view's star": (
        ORDERS,
        "CREATE VIEW d.s.r AS WITH o AS (SELECT * FROM d.s.orders) SELECT * FROM o;",
        DROP_AMOUNT,
        DROP_AMOUNT + "CREATE OR REPLACE VIEW d.s.r AS SELECT * FROM d.s.orders;",
    ),
    "column under an insert's star": (
        ORDERS,
        task("d.s.r", "INSERT INTO d.s.log SELECT * FROM d.s.orders"),
        DROP_AMOUNT,
        DROP_AMOUNT + "ALTER TABLE d.s.log DROP COLUMN amount;",
    ),
    "column behind a table's star": (
        ORDERS,
        kept("d.s.wide", "SELECT * FROM d.s.orders") + kept("d.s.r", "SELECT amount FROM d.s.wide"),
        DROP_AMOUNT,
        DROP_REGION,
    ),
    "column behind a stream": (
        ORDERS,
        "CREATE STREAM d.s.news ON TABLE d.s.orders;"
        + task("d.s.r", "INSERT INTO d.s.log SELECT amount FROM d.s.news"),
        DROP_AMOUNT,
        DROP_REGION,
    ),
    "column of a task": (ORDERS, task("d.s.r", INSERT), DROP_AMOUNT, DROP_REGION),
    "column of a procedure": (ORDERS, procedure("d.s.r()", INSERT), DROP_AMOUNT, DROP_REGION),
    "target of a task": ("CREATE TABLE d.s.log (a INT, b INT);", task("d.s.r", INSERT), "DROP TABLE d.s.log;", ""),
    "view": (
        "CREATE VIEW d.s.orders AS SELECT id, amount FROM d.raw.orders;",
        READER,
        "DROP VIEW d.s.orders;",
        "DROP VIEW d.s.orders; CREATE VIEW d.s.orders AS SELECT id, amount FROM d.raw.orders;",
    ),
    "function": (DOUBLED, CALLER, "DROP FUNCTION d.s.twice(NUMBER);", "DROP FUNCTION IF EXISTS d.s.half(INT);"),
    "procedure": (
        procedure("d.s.load(x INT)", "RETURN 1"),
        task("d.s.r", "CALL d.s.load(1)"),
        "DROP PROCEDURE d.s.load(INT);",
        "DROP PROCEDURE IF EXISTS d.s.unload(INT);",
    ),
    "warehouse": ("CREATE WAREHOUSE wh;", READER, "DROP WAREHOUSE wh;", "DROP WAREHOUSE IF EXISTS other_wh;"),
    "warehouse of a task": ("CREATE WAREHOUSE wh;", task("d.s.r", INSERT), "ALTER WAREHOUSE wh RENAME TO big;", ""),
    "stage": (LOADING, task("d.s.r", COPY), "DROP STAGE d.s.inbox;", "DROP STAGE IF EXISTS d.s.outbox;"),
    "file format": (LOADING, task("d.s.r", COPY), "DROP FILE FORMAT d.s.csv;", ""),
    "stream of a gate": (
        "CREATE STREAM d.s.news ON TABLE d.s.orders;",
        task("d.s.r", "INSERT INTO d.s.log SELECT id FROM d.s.news", "WHEN SYSTEM$STREAM_HAS_DATA('d.s.news')"),
        "DROP STREAM d.s.news;",
        "",
    ),
    "schema": (
        "CREATE TABLE d.raw.orders (id INT);",
        kept("d.s.r", "SELECT id FROM d.raw.orders"),
        "DROP SCHEMA d.raw;",
        "DROP SCHEMA d.raw; DROP SCHEMA d.s;",
    ),
    "change tracking": (
        ORDERS,
        READER,
        "ALTER TABLE d.s.orders SET CHANGE_TRACKING = FALSE;",
        "ALTER TABLE d.s.orders SET CHANGE_TRACKING = FALSE; ALTER TABLE d.s.orders SET CHANGE_TRACKING = TRUE;",
    ),
    "change tracking of a stream": (ORDERS, STREAM, "ALTER TABLE d.s.orders SET CHANGE_TRACKING = FALSE;", ""),
    "source of a stream": (ORDERS, STREAM, "DROP TABLE d.s.orders;", "ALTER TABLE d.s.orders RENAME TO d.s.old;"),
}
FILES = {"migration": ("V1__define.sql", "V2__use.sql", "V3__change.sql"), "loose": ("a.sql", "b.sql", "c.sql")}


@pytest.mark.parametrize("declared", [True, False], ids=["declared", "undeclared"])
@pytest.mark.parametrize("style", FILES)
@pytest.mark.parametrize("kind", TAKEN_AWAY)
def test_something_in_use_is_taken_away(workspace, kind, style, declared):
    definition, user, harmful, harmless = TAKEN_AWAY[kind]
    defining, using, changing = FILES[style]
    before = {defining: definition if declared else "", using: user}
    change = Change(workspace, before, {changing: harmful})
    assert (change.status, [name for _, name in change.errors]) == (1, ["D.S.R"])
    assert (change.json["deploys"], change.headline.split(".")[0]) == ("succeeds", HARMS)
    look_alike = Change(workspace, before, {changing: harmless})
    assert (look_alike.status, look_alike.errors) == (0, [])


@pytest.mark.parametrize("style", FILES)
@pytest.mark.parametrize(
    "teardown",
    [
        "DROP TABLE d.s.orders; DROP DYNAMIC TABLE d.s.r; DROP TASK d.s.t; DROP WAREHOUSE wh;",
        "USE SCHEMA d.s; ALTER TASK t SUSPEND; DROP TASK IF EXISTS t; DROP TABLE r; DROP TABLE orders;",
        "DROP DATABASE d; DROP WAREHOUSE wh;",
    ],
)
def test_a_teardown_that_drops_the_users_breaks_nothing(workspace, style, teardown):
    defining, using, changing = FILES[style]
    change = Change(workspace, {defining: ORDERS, using: READER + task("d.s.t", INSERT)}, {changing: teardown})
    assert (change.status, change.errors) == (0, [])
    assert [(it["table"], it["change"]) for it in change.json["changes"]] == [("R", "removed")]
    assert change.others["D.S.T"] == ("task", "removed", [])


def test_only_the_overload_that_is_called_counts(workspace):
    before = {"V1__all.sql": ORDERS + DOUBLED + DOUBLED_TEXT + CALLER}
    assert Change(workspace, before, {"V2__drop.sql": "DROP FUNCTION d.s.twice(VARCHAR, STRING);"}).status == 0
    assert Change(workspace, before, {"V2__drop.sql": "DROP FUNCTION d.s.twice(INT);"}).errors == [
        ("reader-broken", "D.S.R")
    ]


@pytest.mark.parametrize(
    ("source", "narrower"),
    [
        ("CREATE OR ALTER TABLE d.s.orders (id INT, amount INT);", ", amount INT"),
        ("CREATE OR REPLACE TABLE d.s.orders CHANGE_TRACKING = TRUE AS SELECT id, amount FROM d.raw.o;", ", amount"),
        ("CREATE OR REPLACE VIEW d.s.orders AS SELECT id, amount FROM d.raw.o;", ", amount"),
        (table("d.s.orders", "SELECT id, amount FROM d.raw.o"), ", amount"),
    ],
)
def test_a_definition_loses_a_column_or_is_deleted(workspace, source, narrower):
    before = {"a.sql": source, "b.sql": READER}
    assert Change(workspace, before, {"a.sql": source.replace(narrower, "")}).errors == [("reader-broken", "D.S.R")]
    assert Change(workspace, before, {"a.sql": ""}).errors == [("reader-broken", "D.S.R")]
    assert Change(workspace, before, {"a.sql": "", "moved.sql": source}).status == 0


def test_a_new_reader_of_what_is_gone_is_refused(workspace):
    change = Change(workspace, {"V1__a.sql": ORDERS}, {"V2__b.sql": DROP_AMOUNT, "V3__c.sql": READER})
    assert (change.errors, change.json["deploys"]) == ([("reader-broken", "D.S.R")], "fails")


def test_a_column_changes_its_type(workspace):
    source = "CREATE OR REPLACE VIEW d.s.orders AS SELECT id::INT AS id, amount::{} AS amount FROM d.raw.o;"
    before = {"a.sql": source.format("NUMBER(9, 2)"), "b.sql": READER}
    assert Change(workspace, before, {"a.sql": source.format("DATE")}).errors == [("reader-broken", "D.S.R")]
    assert Change(workspace, before, {"a.sql": source.format("NUMBER(18, 2)")}).status == 0


@pytest.mark.parametrize(
    ("new_type", "deploys"), [("DATE", "fails"), ("VARCHAR(5)", "fails"), ("VARCHAR(50)", "succeeds")]
)
def test_alter_changes_few_types(workspace, new_type, deploys):
    migration = f"ALTER TABLE t ALTER COLUMN a SET DATA TYPE {new_type};"
    change = Change(workspace, {"V1__a.sql": "CREATE TABLE t (a VARCHAR(10));"}, {"V2__b.sql": migration})
    assert (change.json["deploys"], change.status) == (deploys, int(deploys == "fails"))


@pytest.mark.parametrize(
    ("more", "reader", "status"),
    [
        ("", READER, 1),
        (" CHANGE_TRACKING = TRUE", READER, 0),
        ("", READER.replace("CREATE", "CREATE OR REPLACE"), 0),
        ("", kept("d.s.r", "SELECT id FROM d.s.orders", "REFRESH_MODE = FULL"), 0),
    ],
)
def test_a_base_table_is_replaced(workspace, more, reader, status):
    source = "CREATE OR REPLACE TABLE d.s.orders (id INT, amount INT{}){};"
    change = Change(
        workspace, {"a.sql": source.format("", ""), "b.sql": reader}, {"a.sql": source.format(", x INT", more)}
    )
    assert (change.status, change.errors) == (status, [("change-tracking-lost", "D.S.R")] * status)


DBT = {
    "dbt/dbt_project.yml": "name: p\nprofile: p\nmodels:\n  p:\n    +materialized: dynamic_table\n"
    "    +target_lag: 1 hour\n    +snowflake_warehouse: wh\n",
    "dbt/models/b.sql": "select id, amount from {{ ref('a') }}",
}


@pytest.mark.parametrize("packages", [{}, {"dbt/packages.yml": "packages: []\n"}])
@pytest.mark.parametrize("materialized", ["table", "view", "dynamic_table", "ephemeral"])
def test_a_dbt_model_loses_a_column_or_is_deleted(workspace, materialized, packages):
    model = f"{{{{ config(materialized='{materialized}') }}}} select id, amount, region from raw.orders"
    before = DBT | packages | {"dbt/models/a.sql": model}
    narrower = Change(workspace, before, {"dbt/models/a.sql": model.replace("amount, ", "")})
    assert (narrower.status, [name.split(".")[-1] for _, name in narrower.errors]) == (1, ["B"])
    assert Change(workspace, before, {"dbt/models/a.sql": model.replace(", region", "")}).status == 0
    deleted = Change(workspace, before, {"dbt/models/a.sql": None})
    assert (deleted.status, deleted.json["deploys"], len(deleted.errors)) == (1, "fails", 1)


def test_a_dbt_model_over_a_migrations_table_needs_no_variable(workspace):
    before = {
        "db/V1__orders.sql": "CREATE TABLE {{ database }}.raw.orders (id INT, amount INT, region TEXT);",
        "dbt/dbt_project.yml": DBT["dbt/dbt_project.yml"],
        "dbt/models/sources.yml": "version: 2\nsources:\n  - name: raw\n    tables:\n      - name: orders\n",
        "dbt/models/b.sql": "select id, amount from {{ source('raw', 'orders') }}",
    }
    for column, errors in (("amount", 1), ("region", 0)):
        migration = f"ALTER TABLE {{{{ database }}}}.raw.orders DROP COLUMN {column};"
        assert len(Change(workspace, before, {"db/V2__drop.sql": migration}).errors) == errors
    typo = Change(workspace, before, {"dbt/models/b.sql": before["dbt/models/b.sql"].replace("amount", "amonut")})
    assert [rule for rule, _ in typo.errors] == ["unknown-column"]


GRAPH = (
    "USE SCHEMA d.s;\nCREATE TASK root WAREHOUSE = wh SCHEDULE = '60 MINUTE' AS SELECT 1;\n"
    "CREATE TASK child WAREHOUSE = wh AFTER root AS SELECT 2;\nALTER TASK child RESUME;\nALTER TASK root RESUME;\n"
)
SUSPEND = "ALTER TASK d.s.root SUSPEND;"
RESUME = "ALTER TASK d.s.root RESUME;"
EDIT = "ALTER TASK d.s.child MODIFY AS SELECT 3;"
LATER = {"V9__notes.sql": "CREATE TABLE d.s.notes (id INT);"}
ADD_NOTE = "ALTER TABLE d.s.orders ADD COLUMN note TEXT;"
BAD_VIEW = "CREATE OR REPLACE VIEW d.s.v AS SELECT note FROM d.s.orders;"


@pytest.mark.parametrize(
    ("migrations", "rule"),
    [
        ([EDIT], "task-changed-while-started"),
        (["DROP TASK IF EXISTS d.s.child;"], "task-changed-while-started"),
        ([SUSPEND + "DROP TASK d.s.child;" + RESUME], None),
        ([SUSPEND, EDIT, RESUME], None),
        ([BAD_VIEW, BAD_VIEW.replace("note", "id")], "unknown-column"),
        ([BAD_VIEW, "DROP VIEW d.s.v;"], "unknown-column"),
        ([BAD_VIEW, ADD_NOTE], "object-does-not-exist"),
        ([BAD_VIEW + ADD_NOTE], "object-does-not-exist"),
        ([ADD_NOTE, ADD_NOTE], "object-already-exists"),
        ([ADD_NOTE, ADD_NOTE.replace("COLUMN", "COLUMN IF NOT EXISTS")], None),
        ([ADD_NOTE, ADD_NOTE.replace("TABLE", "TABLE IF EXISTS")], "object-already-exists"),
        ([DROP_REGION, DROP_REGION], "object-does-not-exist"),
        ([DROP_REGION, DROP_REGION.replace("TABLE", "TABLE IF EXISTS")], "object-does-not-exist"),
        ([DROP_REGION, DROP_REGION.replace("COLUMN", "COLUMN IF EXISTS")], None),
        (["CREATE TABLE d.s.x AS SELECT note FROM d.s.orders;"], "unknown-column"),
        (["-- mind the <<<<<<< marks\n<<<<<<< ours\n" + READER + "=======\n>>>>>>> theirs\n"], "syntax-error"),
        (["<<<<<<< ours\n" + READER + "=======\n>>>>>>> theirs\n"], "syntax-error"),
        (["ALTER TABLE d.s.orders ADD COLUMN note TEXT;", BAD_VIEW], None),
        ([READER, DROP_AMOUNT + table("d.s.r", "SELECT id FROM d.s.orders")], None),
        ([kept("d.s.r", "SELECT id FROM d.s.notes")], "object-does-not-exist"),
        ([ORDERS], "object-already-exists"),
        (["DROP TABLE d.s.orders;", ORDERS], None),
    ],
)
def test_every_new_migration_runs_in_order(workspace, migrations, rule):
    new = {f"V{number}__step.sql": sql for number, sql in enumerate(migrations, 2)}
    change = Change(workspace, {"V1__start.sql": ORDERS + GRAPH}, new | LATER)
    assert [found for found, _ in change.errors] == [rule] * bool(rule)
    assert (change.status, change.json["deploys"]) == ((1, "fails") if rule else (0, "succeeds"))


@pytest.mark.parametrize(
    ("migration", "errors"),
    [
        ("ALTER TABLE d.s.orders ADD COLUMN IF NOT EXISTS note TEXT;", ["object-does-not-exist"]),
        ("ALTER TABLE IF EXISTS d.s.orders ADD COLUMN note TEXT;", []),
        ("DROP TABLE IF EXISTS d.s.orders;", []),
    ],
)
def test_only_its_own_guard_excuses_a_table_that_is_gone(workspace, migration, errors):
    old = {"V1__start.sql": ORDERS + GRAPH, "V2__drop.sql": "DROP TABLE d.s.orders;"}
    assert [found for found, _ in Change(workspace, old, {"V3__step.sql": migration}).errors] == errors


@pytest.mark.parametrize(
    ("migration", "status"),
    [
        (READER, 1),
        (DROP_REGION, 1),
        ("DROP TABLE d.s.orders;", 1),
        ("DROP TABLE IF EXISTS d.s.orders;", 0),
        (ORDERS + READER, 0),
    ],
)
def test_a_stale_migration_uses_what_an_applied_one_dropped(workspace, migration, status):
    before = {"V1__a.sql": ORDERS, "V2__b.sql": "DROP TABLE d.s.orders;"}
    assert (
        Change(workspace, before, {"V3__c.sql": migration}).errors[:1]
        == [("object-does-not-exist", "D.S.R" if migration == READER else "D.S.ORDERS")] * status
    )


def test_a_repeatable_script_makes_its_objects_again_only_if_it_changed(workspace):
    view = "CREATE OR REPLACE VIEW d.s.orders AS SELECT id, amount FROM d.raw.orders;"
    before = {"R__a.sql": view, "R__b.sql": READER}
    drop = {"V1__drop.sql": "DROP VIEW d.s.orders;"}
    assert Change(workspace, before, drop).errors == [("reader-broken", "D.S.R")]
    assert Change(workspace, before, drop | {"R__a.sql": "-- Again.\n" + view}).errors == []
    assert Change(workspace, before, {"R__b.sql": "-- Again.\n" + READER}).errors == [
        ("object-already-exists", "D.S.R")
    ]


@pytest.mark.parametrize(
    ("deployed", "migration"),
    [
        (BAD_VIEW, "ALTER VIEW d.s.v RENAME TO d.s.w;"),
        (READER, "ALTER DYNAMIC TABLE d.s.r SUSPEND;" + DROP_AMOUNT),
    ],
)
def test_what_did_not_work_is_not_broken_anew(workspace, deployed, migration):
    change = Change(workspace, {"V1__a.sql": ORDERS + deployed}, {"V2__b.sql": migration})
    assert (change.status, change.json["resolved_findings"]) == (0, [])


def test_a_sqlmesh_table_loses_a_column(workspace):
    model = "MODEL (name s.a, kind FULL);\nSELECT id, amount FROM raw.orders"
    before = {
        "config.yaml": "model_defaults:\n  dialect: snowflake\n",
        "models/a.sql": model,
        "models/b.sql": "MODEL (name s.b, kind VIEW);\nSELECT amount FROM s.a",
    }
    assert Change(workspace, before, {"models/a.sql": model.replace(", amount", "")}).errors == [
        ("reader-broken", "S.B")
    ]


@pytest.mark.parametrize(
    "edit",
    [{"dbt/models/a.sql": "{{ config(enabled=false) }} select 1 as id"}, {"dbt/models/sources.yml": "version: 2\n"}],
)
def test_a_dbt_model_is_disabled_or_a_source_undeclared(workspace, edit):
    before = DBT | {
        "dbt/models/sources.yml": "version: 2\nsources:\n  - name: raw\n    tables:\n      - name: orders\n",
        "dbt/models/a.sql": "select id, amount from {{ source('raw', 'orders') }}",
    }
    change = Change(workspace, before, edit)
    assert ([rule for rule, _ in change.errors], change.json["deploys"]) == (["missing-model"], "fails")


def test_an_applied_migrations_error_is_neither_new_nor_resolved(workspace):
    change = Change(workspace, {"V1__start.sql": GRAPH, "V2__edit.sql": EDIT}, LATER)
    assert (change.status, change.json["deploys"], change.json["resolved_findings"]) == (0, "succeeds", [])


@pytest.mark.parametrize(
    ("migration", "status", "others"),
    [
        (SUSPEND + EDIT + RESUME, 0, {"D.S.CHILD": ("task", "modified", ["body"])}),
        (
            SUSPEND + "ALTER TASK d.s.root SET SCHEDULE = '5 MINUTE';" + RESUME,
            0,
            {"D.S.ROOT": ("task", "modified", ["SCHEDULE"])},
        ),
        (SUSPEND + "ALTER TASK d.s.root SET SCHEDULE = '1 HOUR';" + RESUME, 0, {}),
        (
            SUSPEND + EDIT,
            1,
            {
                "D.S.CHILD": ("task", "modified", ["body", "left suspended"]),
                "D.S.ROOT": ("task", "modified", ["left suspended"]),
            },
        ),
        (SUSPEND, 0, dict.fromkeys(("D.S.CHILD", "D.S.ROOT"), ("task", "modified", ["left suspended"]))),
        (SUSPEND + "DROP TASK d.s.child;" + RESUME, 0, {"D.S.CHILD": ("task", "removed", [])}),
        (STREAM, 0, {"D.S.R": ("stream", "added", [])}),
        ("ALTER TASK d.s.elsewhere SUSPEND;", 0, {"D.S.ELSEWHERE": ("task", "modified", ["left suspended"])}),
        ("CREATE SCHEMA d.t;", 0, {"D.T": ("schema", "added", [])}),
        (
            "CREATE TABLE d.s.next (id INT); ALTER TABLE d.s.orders SWAP WITH d.s.next; DROP TABLE d.s.next;",
            0,
            {"D.S.ORDERS": ("table", "modified", ["replaced"])},
        ),
        (DROP_REGION, 0, {"D.S.ORDERS": ("table", "modified", ["columns"])}),
    ],
)
def test_other_changes(workspace, migration, status, others):
    change = Change(workspace, {"V1__start.sql": ORDERS + GRAPH}, {"V2__change.sql": migration})
    assert (change.status, change.others) == (status, others)


@pytest.mark.parametrize("form", ["text", "markdown", "github", "sarif"])
def test_new_tasks_show_in_every_format(workspace, form):
    Change(workspace, {"a.sql": ORDERS}, {"b.sql": "".join(task(f"d.s.t{i}", INSERT) for i in range(17))})
    output = workspace.run("diff", "old", "new", "--format", form).stdout
    assert "17 tasks added" in output
    assert "No dynamic table changes" not in output


TOP = "SELECT id{} FROM d.s.orders LIMIT 10"
PLAIN = "SELECT id FROM d.s.orders"
FULL = "REFRESH_MODE = FULL"


@pytest.mark.parametrize(
    ("before", "after", "status", "headline"),
    [
        (kept("t", TOP.format("")), kept("t", TOP.format(", amonut")), 1, FAILS),
        (kept("t", TOP.format("")), kept("t", TOP.format(", CURRENT_DATE AS day")), 0, SUCCEEDS),
        (kept("t", TOP.format(", amonut")), kept("t", TOP.format(", amount")), 0, SUCCEEDS + "1 table is repaired"),
        (kept("t", TOP.format(", amonut")), kept("t", TOP.format(", regoin")), 1, FAILS),
        (kept("t", TOP.format(", amonut")), kept("t", TOP.format(", amonut, regoin")), 1, FAILS),
        (kept("t", TOP.format(", amonut")), kept("t", TOP.format(", amonut, region")), 0, FAILS),
        (kept("t", TOP.format(", amonut")), kept("t", TOP.format(", amonut")) + kept("u", PLAIN), 0, SUCCEEDS),
        (kept("t", PLAIN), kept("t", TOP.format("")), 1, SUCCEEDS + "1 table becomes FULL"),
        (kept("t", PLAIN), kept("t", PLAIN, FULL), 1, SUCCEEDS + "1 table becomes FULL"),
        (kept("t", PLAIN), "-- dtplan: allow becomes-full: it is small\n" + kept("t", PLAIN, FULL), 0, SUCCEEDS),
        (kept("t", PLAIN), "-- dtplan: allow row-limit: it is small\n" + kept("t", TOP.format("")), 0, SUCCEEDS),
        (kept("t", TOP.format("")), kept("renamed", TOP.format("")), 0, SUCCEEDS),
        ("", kept("t", TOP.format("")), 1, SUCCEEDS + "1 table added"),
        ("", kept("t", TOP.format(""), FULL), 0, SUCCEEDS + "1 table added"),
        (kept("t", TOP.format("")), kept("t", TOP.format("")) + kept("u", "SELECT id FROM t"), 1, SUCCEEDS),
        (kept("t", PLAIN), kept("t", "SELECT id,, amount FROM d.s.orders"), 1, FAILS),
        (kept("t", PLAIN), kept("t", PLAIN + " SOME NEW CLAUSE (id) OVER THERE"), 1, "It is unknown whether"),
        ("", kept("t", PLAIN + " SOME NEW CLAUSE (id) OVER THERE"), 0, "It is unknown whether"),
    ],
)
def test_only_what_gets_worse_fails(workspace, before, after, status, headline):
    change = Change(workspace, {"a.sql": ORDERS, "b.sql": before}, {"b.sql": after})
    assert change.status == status
    assert change.text.startswith(headline.split(".")[0])
    assert change.headline.startswith(headline)


@pytest.mark.parametrize(("arguments", "status"), [([], 1), (["--fail-on", "error"], 1), (["--fail-on", "never"], 0)])
def test_a_likely_error_fails_check(workspace, arguments, status):
    workspace.write({"a.sql": ORDERS + kept("t", "SELECT amonut FROM d.s.orders")})
    assert [(it["severity"], it["confidence"]) for it in workspace.json("check")["findings"]] == [("error", "likely")]
    assert workspace.run("check", *arguments).returncode == status


def test_a_broken_view_is_one_error_and_each_new_reader_fails(workspace):
    before = {"a.sql": ORDERS + BAD_VIEW + kept("t1", "SELECT note FROM d.s.v") + kept("t2", "SELECT note FROM d.s.v")}
    change = Change(workspace, before, {"b.sql": kept("t3", "SELECT note FROM d.s.v")})
    assert (change.status, change.errors) == (1, [("unknown-column", "T1")])
    assert change.json["findings"][0]["affected"] == ["T2", "T3"]


def with_a_slip(generator, text):
    words = list(re.finditer(r"\b[A-Za-z_]{3,}\b|[,()]", text))
    word = generator.choice(words)
    start, end = word.span()
    if generator.random() < 0.3:
        start, end = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1 or len(text)
        return text[:start] + text[end:]
    return text[:start] + generator.choice(["", word[0] + "x", word[0] * 2, generator.choice(words)[0]]) + text[end:]


def with_another_layout(generator, text):
    lines = text.split("\n")
    plain = [i for i, line in enumerate(lines) if re.fullmatch(r"\s*(select|from|where|join)\b[^{}'$]*", line, re.I)]
    for index in generator.sample(plain, min(len(plain), 3)):
        lines[index] = generator.choice(["-- Why.\n", "\n", "    ", "/* Why. */ "]) + lines[index]
    return "\n".join(lines)


def errors_in(workspace, side):
    findings = workspace.json("check", side)["findings"]
    return {
        (it["rule"], it["object"]) for it in findings if it["severity"] == "error" and it["confidence"] != "unknown"
    }


def edited_copy(workspace, sample, generator, edit):
    shutil.rmtree(workspace.folder / "new", ignore_errors=True)
    shutil.copytree(sample, workspace.folder / "new")
    path = generator.choice([path for path in sorted((workspace.folder / "new").rglob("*.sql")) if path.stat().st_size])
    path.write_text(edit(generator, path.read_text()))


FOLDERS = [ROOT / "samples/shop", ROOT / "samples/cdc", *sorted((ROOT / "samples/styles").iterdir())]
SAMPLES = [path for path in FOLDERS if path.is_dir() and any(path.rglob("*.sql"))]
# These keep a checksum of each file.
LAYOUT_MATTERS = {"flyway", "schemachange"}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_random_edit_that_brings_an_error_fails(workspace, sample):
    generator = random.Random(sample.name)
    shutil.copytree(sample, workspace.folder / "old")
    known = errors_in(workspace, "old")
    for _ in range(12):
        edited_copy(workspace, sample, generator, with_a_slip)
        if workspace.run("check", "new").returncode != 2 and errors_in(workspace, "new") - known:
            done = workspace.run("diff", "old", "new")
            assert done.returncode == 1, done.stdout


@pytest.mark.parametrize("sample", [it for it in SAMPLES if it.name not in LAYOUT_MATTERS], ids=lambda path: path.name)
def test_a_comment_or_another_layout_passes(workspace, sample):
    generator = random.Random(sample.name)
    shutil.copytree(sample, workspace.folder / "old")
    for _ in range(6):
        edited_copy(workspace, sample, generator, with_another_layout)
        done = workspace.run("diff", "old", "new")
        assert done.returncode == 0, done.stdout
