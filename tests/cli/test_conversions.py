"""Each offered dynamic table gives the same rows as its task, in DuckDB, over a seeded series of loads."""

import random
import re

import duckdb
import pytest

TABLES = "CREATE TABLE src (id INT, v INT, ts INT);\nCREATE TABLE dst (id INT, v INT, ts INT);\n"
UPSERT = (
    "THEN UPDATE SET v = c.v * 2, ts = c.ts\nWHEN NOT MATCHED {} THEN INSERT (id, v, ts) VALUES (c.id, c.v * 2, c.ts)"
)
RANK = "ROW_NUMBER() OVER (PARTITION BY id ORDER BY ts DESC)"
OLD_HALF = "(METADATA$ACTION = 'DELETE' AND METADATA$ISUPDATE)"


def merge(source, matched="WHEN MATCHED", unmatched=""):
    return f"MERGE INTO dst t USING {source} c ON t.id = c.id\n{matched} {UPSERT.format(unmatched)}"


# The loads: `events` repeats keys, `late` also out of order, `single` once in a batch, `keyed` updates and deletes.
CASES = {
    "overwrite": ("keyed", "INSERT OVERWRITE INTO dst SELECT id % 3, SUM(v), MAX(ts) FROM src GROUP BY 1"),
    "create": ("keyed", "CREATE OR REPLACE TABLE dst AS SELECT id, v + 1 AS v, ts FROM src WHERE v > 20"),
    "reload": ("keyed", "BEGIN TRUNCATE TABLE dst; INSERT INTO dst (v, id, ts) SELECT v, id, ts FROM src; END"),
    "append": ("events", "INSERT INTO dst SELECT s.id, s.v + 1, ts FROM s WHERE v > 20"),
    "filtered": (
        "events",
        "INSERT INTO dst SELECT id, v, ts FROM s WHERE (METADATA$ACTION = 'INSERT') AND (v < 9 OR v > 50)",
    ),
    "nested": (
        "events",
        "INSERT INTO dst SELECT id, v, ts FROM s WHERE((METADATA$ACTION = 'INSERT')AND v > 9) AND v < 80",
    ),
    "qualify": ("events", merge(f"(SELECT * FROM s QUALIFY {RANK} = 1)")),
    "numbered": ("events", merge(f"(SELECT * FROM (SELECT *, {RANK} AS n FROM s) WHERE n = 1)")),
    "renamed": ("events", merge(f"(SELECT k AS id, v, ts FROM (SELECT id AS k, v, ts FROM s QUALIFY {RANK} = 1))")),
    "respelt": ("events", merge(f"(SELECT * FROM s QUALIFY {RANK} = 1)").replace("c.v * 2, c.ts)", "(c.v) * 2, c.ts)")),
    "late": ("late", merge(f"(SELECT * FROM s QUALIFY {RANK} = 1)", "WHEN MATCHED AND c.ts > t.ts")),
    "guarded": ("single", merge("s", "WHEN MATCHED AND t.ts < c.ts")),
    "relayed": (
        "keyed",
        merge(
            "(WITH a AS (SELECT *, METADATA$ACTION AS kind, METADATA$ISUPDATE AS half FROM s) "
            "SELECT id, v, ts, kind AS op FROM (SELECT * FROM a) WHERE NOT (kind = 'DELETE' AND half))",
            "WHEN MATCHED AND c.op = 'DELETE' THEN DELETE WHEN MATCHED",
            "AND c.op = 'INSERT'",
        ),
    ),
    "mirror": (
        "keyed",
        merge(
            f"(SELECT id, v, ts, METADATA$ACTION AS op FROM s WHERE NOT {OLD_HALF})",
            "WHEN MATCHED AND c.op = 'DELETE' THEN DELETE WHEN MATCHED",
            "AND c.op = 'INSERT'",
        ),
    ),
}


def explain(workspace, body, append_only=True, more=""):
    sql = f"{TABLES}CREATE STREAM s ON TABLE src APPEND_ONLY = {append_only};\n{more}"
    sql += f"CREATE TASK t WAREHOUSE = wh SCHEDULE = '10 MINUTES' AS\n{body};\n"
    return workspace.write({"a.sql": sql}).json("explain", "t")


def load(kind, rows, stamps, rng):
    """The source's rows after one more batch."""
    keys = rng.choices(range(12), k=6) if kind in ("events", "late") else rng.sample(range(12), 6)
    fresh = [(key, rng.randrange(100), stamps.pop()) for key in keys]
    if kind != "keyed":
        return rows + fresh
    return [row for row in rows if row[0] not in keys and rng.random() > 0.2] + fresh


def stream_rows(before, after):
    gone, come = [row for row in before if row not in after], [row for row in after if row not in before]
    updated = {row[0] for row in gone} & {row[0] for row in come}
    return [(*row, action, row[0] in updated) for action, rows in (("DELETE", gone), ("INSERT", come)) for row in rows]


def fill(database, table, rows):
    database.execute(f"DELETE FROM {table}; INSERT INTO {table} VALUES {', '.join(map(str, rows))}")


@pytest.mark.parametrize("name", CASES)
def test_the_dynamic_table_has_the_rows_of_the_task(workspace, name):
    kind, body = CASES[name]
    answer = explain(workspace, body, append_only=kind != "keyed" and name not in ("filtered", "nested"))
    offer = answer["conversion"]
    assert offer, answer["stays_a_task_because"]
    assert offer["task_credits_per_month"]["expected"] > 0
    assert offer["dynamic_table_credits_per_month"]["expected"] > 0
    table = workspace.write({"a.sql": TABLES.split("\n")[0] + offer["sql"]}).tables()["DST"]
    assert table["refresh_mode"] == offer["refresh_mode"]

    database = duckdb.connect()
    database.execute(TABLES + "CREATE TABLE s (id INT, v INT, ts INT, METADATA$ACTION TEXT, METADATA$ISUPDATE BOOL)")
    database.execute(re.sub(r"(?s)DYNAMIC TABLE DST(.*?)TARGET_LAG.*? AS\n", r"VIEW offered\1 AS ", offer["sql"]))
    runnable = body.replace("INSERT OVERWRITE", "TRUNCATE dst; INSERT").removeprefix("BEGIN").removesuffix("END")
    rng = random.Random(name)
    stamps = list(range(200, 0, -1))
    if kind in ("late", "single"):
        rng.shuffle(stamps)
    rows = []
    for _ in range(12):
        before, rows = rows, load(kind, rows, stamps, rng)
        fill(database, "src", rows)
        fill(database, "s", stream_rows(before, rows))
        database.execute(runnable)
        kept, offered = (sorted(database.sql(f"SELECT id, v, ts FROM {t}").fetchall()) for t in ("dst", "offered"))
        assert kept == offered
    assert kept


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("INSERT INTO dst SELECT * FROM src", "snapshot"),
        ("INSERT INTO dst SELECT id, v, METADATA$ROW_ID FROM s", "history"),
        ("INSERT INTO dst SELECT id, v, CURRENT_TIMESTAMP FROM s", "exact time"),
        ("INSERT INTO dst SELECT id, SUM(v), 0 FROM s GROUP BY id", "each batch"),
        ("INSERT INTO dst SELECT s.id, o.v, 0 FROM s JOIN other o ON o.id = s.id", "joins"),
        ("INSERT OVERWRITE INTO dst SELECT * FROM dst", "builds on the last"),
        ("BEGIN IF (x) THEN INSERT OVERWRITE INTO dst SELECT * FROM src; END IF; END", "procedural"),
        ("CALL SYSTEM$SEND_EMAIL('mail', 'a@example.com', 'Hi', 'Done')", "side effects"),
        (merge("s"), "order of arrival"),
        (merge(f"(SELECT * FROM s QUALIFY {RANK} = 1)").replace("v = c.v * 2", "v = t.v + c.v"), "earlier values"),
        (merge(f"(SELECT * FROM s QUALIFY {RANK} = 2)"), "not by its key"),
        # The window's `id` is the stream's column, and the key is another.
        (merge(f"(SELECT v AS id, v, ts FROM s QUALIFY {RANK} = 1)"), "not by its key"),
        # The filter's `v` is the stream's column too, not the rank.
        (merge(f"(SELECT id, ts, {RANK} AS v FROM s WHERE v = 1)"), "not by its key"),
        (merge("s", "WHEN MATCHED AND c.ts < t.ts"), "does more"),
    ],
)
def test_other_work_stays_a_task(workspace, body, reason):
    assert reason in explain(workspace, body)["stays_a_task_because"]


def test_history_outlives_a_source_that_is_purged(workspace):
    purge = "CREATE TASK purge WAREHOUSE = wh SCHEDULE = '24 HOURS' AS DELETE FROM src WHERE ts < 5;\n"
    assert "would lose them" in explain(workspace, CASES["append"][1], more=purge)["stays_a_task_because"]


def test_optimize_lists_the_conversions(repository):
    offers = repository.json("optimize", "samples/cdc")["conversions"]
    assert {offer["table"]: offer["shape"] for offer in offers} == {"CRM.CORE.LEDGER": "append"}
    assert "offset" in repository.json("explain", "apply_customers", "samples/cdc")["stays_a_task_because"]
