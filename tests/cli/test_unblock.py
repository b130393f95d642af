"""`unblock`: what it frees, that every name keeps its rows, and how its steps are written."""

import os
import re
import subprocess
from collections import Counter

import duckdb
import pytest
import random_pipelines
from git_support import table

PENS = table("zoo.pub.pens", "SELECT id, area, CURRENT_TIMESTAMP() AS loaded_at FROM zoo.raw.pens")
AREAS = table(
    "zoo.pub.areas", "SELECT area, COUNT(*) AS n, CURRENT_TIMESTAMP() AS loaded_at FROM zoo.raw.pens GROUP BY area"
)
LIST = table("zoo.pub.pen_list", "SELECT p.id, a.n FROM zoo.pub.pens p JOIN zoo.pub.areas a ON a.area = p.area")
ZOO = {"pens.sql": PENS, "areas.sql": AREAS, "list.sql": LIST}
EXCEPT = "SELECT id FROM orders EXCEPT SELECT id FROM refunds"
COMPLEX = "SELECT o.id, SUM(r.n) AS n FROM {} o JOIN refunds r ON r.id = o.id GROUP BY o.id"
DEFINITION = re.compile(r"CREATE OR REPLACE (?:DYNAMIC TABLE|VIEW) (\w+).*?\sAS\s(.*)", re.DOTALL)
COUNT = int(os.environ.get("DTPLAN_PIPELINES", 80))


def files_in(workspace):
    paths = sorted(path for path in workspace.folder.rglob("*") if path.is_file())
    return {str(path.relative_to(workspace.folder)): path.read_bytes().decode() for path in paths}


def verdicts(workspace):
    return {name: found["verdict"] for name, found in workspace.tables().items()}


def applied(workspace, files, *arguments):
    done = workspace.write(files).run("unblock", "--apply", *arguments)
    assert done.returncode == 0, done.stderr
    return files_in(workspace)


def results(database, scripts, names):
    """The columns and rows of each name, with every definition as a view and the clock fixed."""
    for statement in "".join(scripts).split(";"):
        if definition := DEFINITION.search(statement):
            query = re.sub(r"CURRENT_DATE(\(\))?", "(DATE '2026-06-15')", definition[2])
            database.execute(f"CREATE OR REPLACE VIEW {definition[1]} AS {query}")
    cursors = (database.execute(f"SELECT * FROM {name}") for name in names)
    return [([column[0].upper() for column in cursor.description], Counter(cursor.fetchall())) for cursor in cursors]


@pytest.mark.parametrize("declared", [True, False], ids=["declared", "undeclared"])
def test_every_name_of_a_random_pipeline_keeps_its_columns_and_rows(workspace, declared):
    pipelines = [random_pipelines.Generator(seed, f"p{seed}").pipeline() for seed in range(COUNT)]
    before = {f"{name}.sql": sql for pipeline in pipelines for name, sql in pipeline.items()}
    workspace.write(before | ({"schema.sql": random_pipelines.SCHEMA} if declared else {}))
    was = Counter(verdicts(workspace).values())
    assert set(was) == {"FULL", "INCREMENTAL"}
    after = applied(workspace, {})
    now = Counter(verdicts(workspace).values())
    assert set(now) <= {"FULL", "INCREMENTAL"}
    assert now["FULL"] < was["FULL"] * 0.6
    for seed in range(2):
        database = duckdb.connect(config={"threads": 1})
        database.execute(random_pipelines.SCHEMA + random_pipelines.inserts(seed))
        for pipeline in pipelines:
            old, new = ([side[f"{name}.sql"] for name in pipeline] for side in (before, after))
            assert results(database, old, pipeline) == results(database, new, pipeline), "".join([*old, "--\n", *new])
    assert applied(workspace, {}) == after


def test_a_chain_is_freed_and_views_keep_its_names(workspace):
    plan = workspace.write(ZOO).json("unblock")
    [step] = plan["steps"]
    assert (step["rule"], step["safe"], step["applied"], plan["remaining"]) == ("clock-function", False, False, [])
    assert step["frees"] == ["ZOO.PUB.AREAS", "ZOO.PUB.PENS", "ZOO.PUB.PEN_LIST"]
    assert "read at each query" in step["catch"]
    assert files_in(workspace) == ZOO
    files = applied(workspace, {})
    assert files["list.sql"] == LIST.replace("pens p", "pens_base p").replace("areas a", "areas_base a")
    assert verdicts(workspace) == dict.fromkeys(("AREAS_BASE", "PENS_BASE", "PEN_LIST"), "INCREMENTAL")
    assert not any("FULL" in text for text in files.values())


def test_unread_stamps_are_named_and_can_be_deleted(workspace):
    assert [it["columns"] for it in workspace.write(ZOO).json("unblock")["unread_stamps"]] == [["LOADED_AT"]] * 2
    for command in (["unblock"], ["check", "--diff", "--unsafe"]):
        done = workspace.run(*command)
        assert re.search(r"Nothing in the project reads LOADED_AT.*--drop-stamps", done.stdout + done.stderr, re.DOTALL)
    files = applied(workspace, {}, "--drop-stamps")
    assert files == {name: sql.replace(", CURRENT_TIMESTAMP() AS loaded_at", "") for name, sql in ZOO.items()}
    assert set(verdicts(workspace).values()) == {"INCREMENTAL"}


@pytest.mark.parametrize(
    "reader",
    [
        "CREATE VIEW zoo.pub.v AS SELECT loaded_at FROM zoo.pub.pens;",
        "CREATE VIEW zoo.pub.v AS SELECT * FROM zoo.pub.pens;",
        "CREATE ALERT a SCHEDULE = '5 MINUTE' IF (EXISTS (SELECT loaded_at FROM zoo.pub.pens)) THEN CALL tell();",
        "(SELECT loaded_at FROM zoo.pub.pens) UNION ALL (SELECT NULL);",
        "SELECT loaded_at FROM IDENTIFIER('zoo.pub.pens');",
        "CREATE TASK t SCHEDULE = '5 MINUTE' AS DELETE FROM log WHERE at < (SELECT MIN(loaded_at) FROM zoo.pub.pens);",
    ],
)
def test_a_stamp_that_is_read_stays(workspace, reader):
    assert (
        "AS loaded_at\nFROM zoo.pub.pens_base"
        in applied(workspace, ZOO | {"r.sql": reader}, "--drop-stamps")["pens.sql"]
    )


def test_a_stamp_that_a_later_statement_clusters_by_stays(workspace):
    files = ZOO | {"r.sql": "ALTER DYNAMIC TABLE zoo.pub.pens CLUSTER BY (loaded_at);"}
    assert "AS loaded_at" in applied(workspace, files, "--drop-stamps")["pens.sql"]


STYLED = """create or replace dynamic table ages (
    id number comment 'The key',
    age number(5, 1) comment 'In days',
    kind varchar
) target_lag = '1 hour' warehouse = wh copy grants
as
select
    p.id, -- the key

    -- How old it is
    datediff(day, p.built_on, current_date) as age,

    p.kind
from pens p;
"""
STYLED_AFTER = """create or replace dynamic table ages_base (
    id number comment 'The key',
    kind varchar,
    built_on DATE
) target_lag = '1 hour' warehouse = wh copy grants
as
select
    p.id, -- the key

    p.kind,
    p.built_on
from pens p;

create or replace view ages copy grants as
select
    id,
    -- How old it is
    datediff(day, built_on, current_date)::number(5, 1) as age, -- In days
    kind
from ages_base;
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_files_layout_comments_and_types_are_kept(workspace, line_end):
    files = {"t.sql": STYLED.replace("\n", line_end), "s.sql": "CREATE TABLE pens (id INT, kind TEXT, built_on DATE);"}
    assert applied(workspace, files)["t.sql"] == STYLED_AFTER.replace("\n", line_end)


def test_statements_that_name_the_table_follow_it(workspace):
    script = (
        "ALTER DYNAMIC TABLE zoo.pub.pens REFRESH;\nGRANT SELECT ON DYNAMIC TABLE zoo.pub.pens TO ROLE r;\n"
        "CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN ALTER DYNAMIC TABLE zoo.pub.pens RESUME; END $$;\n"
    )
    files = applied(workspace, {"pens.sql": PENS, "ops.sql": script, "undo.sql": "DROP DYNAMIC TABLE zoo.pub.pens;"})
    assert files["ops.sql"] == script.replace("pens RE", "pens_base RE").replace("ON DYNAMIC TABLE", "ON VIEW")
    assert files["undo.sql"] == "DROP VIEW zoo.pub.pens;\nDROP DYNAMIC TABLE zoo.pub.pens_base;"


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ({"s.sql": "CREATE STREAM s ON DYNAMIC TABLE zoo.pub.pens;"}, "a stream reads its changes"),
        ({"s.sql": "CREATE TABLE zoo.pub.pens_base (id INT);"}, "is taken"),
        ({"s.sql": "GRANT OWNERSHIP ON DYNAMIC TABLE zoo.pub.pens TO ROLE r;"}, "needs it to be a table"),
        ({"dtplan.toml": "[tables.PENS]\nrefresh_seconds = 5\n"}, "dtplan.toml"),
        ({"pens.sql": PENS.replace(" AS\n", " CLUSTER BY (loaded_at) AS\n")}, "CLUSTER BY"),
        ({"pens.sql": PENS.replace(" AS\n", " WITH ROW ACCESS POLICY p ON (id) AS\n")}, "policy"),
    ],
)
def test_a_table_that_a_view_could_not_stand_for_is_left_to_a_person(workspace, more, why):
    files = {"pens.sql": PENS} | more
    assert applied(workspace, files) == files
    [still] = workspace.json("unblock")["remaining"]
    assert (still["table"], still["rules"], why in still["why"]) == ("PENS", ["clock-function"], True)


def test_a_reader_of_a_full_table_with_a_key_is_pinned(workspace):
    keyed = table("a", "SELECT k, MEDIAN(v) AS middle FROM src GROUP BY k")
    plan = workspace.write({"a.sql": keyed, "b.sql": table("b", "SELECT k FROM a")}).json("unblock")
    assert [(step["rule"], step["safe"], step["catch"], step["frees"]) for step in plan["steps"]] == [
        ("full-upstream", True, None, ["B"])
    ]
    assert [still["table"] for still in plan["remaining"]] == ["A"]


@pytest.mark.parametrize(("neighbour", "verdict"), [(True, "INCREMENTAL"), (False, "FULL")])
def test_a_grouping_gets_a_table_unless_that_raises_the_bill(workspace, neighbour, verdict):
    query = (
        "WITH m AS (SELECT k, MEDIAN(v) AS middle FROM small GROUP BY k) "
        "SELECT s.id, m.middle FROM src s JOIN m ON m.k = s.k"
    )
    sql = (
        "CREATE WAREHOUSE wh AUTO_SUSPEND = 60; CREATE TABLE src (id INT, k INT); CREATE TABLE small (k INT, v INT);\n"
    )
    sql += table("t", query) + table("busy", "SELECT id FROM src").replace("1 hour", "1 minute") * neighbour
    toml = f"[sources.small]\nrows = 10\n[sources.src]\nrows = {1e8 if neighbour else 10}\n"
    applied(workspace, {"p.sql": sql, "dtplan.toml": toml})
    assert workspace.tables()["T"]["verdict"] == verdict


CHAIN = {
    "t.sql": table("root", EXCEPT) + table("below", COMPLEX.format("root")) + table("end", "SELECT id FROM below"),
    "u.sql": table("alone", COMPLEX.format("orders")),
}


def test_roots_come_first_and_the_patches_apply_in_turn(workspace):
    steps = workspace.write(CHAIN).json("unblock")["steps"]
    assert [(step["frees"], step["needs"]) for step in steps] == [
        (["ROOT"], []),
        (["ALONE"], []),
        (["BELOW", "END"], [1]),
    ]
    for step in steps:
        subprocess.run(["git", "apply", "-"], input=step["patch"], text=True, cwd=workspace.folder, check=True)
    patched = files_in(workspace)
    assert applied(workspace, CHAIN) == patched


def test_some_steps_or_one_table(workspace):
    assert applied(workspace, CHAIN, "--steps", "2")["t.sql"] == CHAIN["t.sql"]
    assert verdicts(workspace)["ALONE"] == "INCREMENTAL"
    assert applied(workspace, CHAIN, "--table", "below")["u.sql"] == CHAIN["u.sql"]
    assert verdicts(workspace)["BELOW"] == "INCREMENTAL"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--steps", "3"], "step 3 needs step 1"),
        (["--steps", "9"], "there is no step 9"),
        (["--steps", "1;2"], "such as 1,3"),
        (["--table", "belwo"], "BELOW"),
        (["-"], "standard input"),
    ],
)
def test_a_bad_request_writes_nothing(workspace, arguments, said):
    done = workspace.write(CHAIN).run("unblock", "--apply", *arguments, input="")
    assert (done.returncode, said in done.stderr, files_in(workspace)) == (2, True, CHAIN)


def test_a_step_is_written_whole_or_not_at_all(workspace):
    workspace.write(ZOO | {"u.sql": CHAIN["u.sql"]})
    os.link(workspace.folder / "list.sql", workspace.folder / "list.txt")
    done = workspace.run("unblock", "--apply")
    files = files_in(workspace)
    assert (done.returncode, "list.sql" in done.stderr) == (2, True)
    assert {name: files[name] for name in ZOO} == ZOO
    assert "ADAPTIVE" in files["u.sql"]


def test_dbt_gets_new_models(workspace):
    config = (
        "{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='wh', schema='marts') }}\n"
    )
    files = {
        "dbt_project.yml": "name: zoo\n",
        "models/pens.sql": config + "select id, area, current_timestamp() as loaded_at from raw.pens\n",
        "models/big.sql": config
        + "with pens as (select * from {{ ref('pens') }})\nselect * from pens where area > 9\n",
        "models/ids.sql": config + "select id from {{ ref('big') }}\n",
    }
    patch = "".join(step["patch"] for step in workspace.write(files).json("unblock")["steps"])
    subprocess.run(["git", "apply", "--check", "-"], input=patch, text=True, cwd=workspace.folder, check=True)
    after = applied(workspace, {})
    assert after["models/pens_base.sql"] == config + "select id, area from raw.pens\n"
    assert after["models/big.sql"].startswith("{{ config(materialized='view', schema='marts') }}\n")
    assert after["models/ids.sql"] == files["models/ids.sql"].replace("'big'", "'big_base'")
    assert verdicts(workspace) == dict.fromkeys(("BIG_BASE", "IDS", "PENS_BASE"), "INCREMENTAL")


def test_versioned_migrations_get_a_new_one(workspace):
    files = {"V1__pens.sql": PENS + AREAS, "V2__list.sql": LIST}
    assert applied(workspace, files) == files
    [step] = workspace.json("unblock")["steps"]
    assert step["delivery"] == "migration"
    workspace.write({f"old/{name}": sql for name, sql in files.items()})
    workspace.write({f"new/{name}": sql for name, sql in (files | {"V3__unblock.sql": step["patch"]}).items()})
    assert {it["verdict"] for it in workspace.tables("new").values()} == {"INCREMENTAL"}
    assert workspace.run("diff", "old", "new").returncode == 0


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_first_line_counts_the_gain(workspace, form):
    files = CHAIN | {"v.sql": table("stuck", "SELECT RANDOM() AS r FROM orders")}
    text = " ".join(workspace.write(files).run("unblock", "--format", form).stdout.split())
    assert re.match(r"(\*\*)?These 3 steps free 4 tables, and .*? 1 table stays FULL", text)
