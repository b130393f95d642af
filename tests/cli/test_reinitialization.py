"""Each row of Snowflake's table of what reinitializes, as a new migration on a real repository."""

import pytest
from git_support import changes, diff, rebuilt, rules, table

ALTER = "CREATE OR ALTER"
SOURCES = "CREATE TABLE src (id INT, amount INT, day DATE, spare INT);\nCREATE TABLE lookup (id INT);\n"
QUERY = "SELECT id, amount, day FROM src"
BELOW = (
    table("inc", "SELECT id FROM t")
    + table("deep", "SELECT id FROM inc")
    + table("full_one", "SELECT id FROM t", "REFRESH_MODE = FULL")
)
PLAIN = table("t", QUERY)
VIEW = "CREATE OR REPLACE VIEW v AS SELECT id, amount, day FROM src;\n"
UDF = "CREATE OR REPLACE FUNCTION twice(x INT) RETURNS INT IMMUTABLE AS 'x * 2';\n"
ROW_POLICY = "CREATE ROW ACCESS POLICY p AS (k INT) RETURNS BOOLEAN -> {};\n"
MASK = "CREATE MASKING POLICY m AS (k INT) RETURNS INT -> {};\n"
LOOKS_UP = "EXISTS (SELECT 1 FROM lookup WHERE lookup.id = k)"
ROW_ON = "ALTER TABLE src ADD ROW ACCESS POLICY p ON (id);\n"
MASK_ON = "ALTER TABLE src MODIFY COLUMN {} SET MASKING POLICY m;\n"
NEW_LOOKUP = "CREATE OR REPLACE TABLE lookup (id INT);"
EXPIRES = "d < DATEADD(day, -{}, CURRENT_DATE())"
LIFECYCLE = "CREATE STORAGE LIFECYCLE POLICY {} AS (d DATE) RETURNS BOOLEAN -> " + EXPIRES.format(90) + ";\n"
LIFECYCLE_ON = "ALTER DYNAMIC TABLE t ADD STORAGE LIFECYCLE POLICY {} ON (day);\n"
LIFECYCLE_OFF = "ALTER DYNAMIC TABLE t DROP STORAGE LIFECYCLE POLICY;\n"
EXPIRING = PLAIN + LIFECYCLE.format("l") + LIFECYCLE.format("other") + LIFECYCLE_ON.format("l")


def mode(name, verb="CREATE"):
    return table("t", QUERY, f"REFRESH_MODE = {name}", verb)


def freeze(predicate):
    return f"ALTER DYNAMIC TABLE t SET FROZEN WHERE ({predicate});\n"


FROZEN = PLAIN + freeze("day < '2024-01-01'")
ROLLING = "day < DATEADD(day, -{}, CURRENT_DATE())"

# Name: (what is deployed, the new migration, the tables that reinitialize).
ROWS = {
    "replace with identical text": (PLAIN, PLAIN, {"T", "INC", "DEEP"}),
    "alter the query": (PLAIN, table("t", QUERY + " WHERE id > 0", verb=ALTER), {"T"}),
    "alter adding a column": (PLAIN, table("t", "SELECT id, amount, day, spare FROM src", verb=ALTER), {"T"}),
    "alter dropping a column": (PLAIN, table("t", "SELECT id, amount FROM src", verb=ALTER), {"T"}),
    "alter renaming a column": (PLAIN, table("t (id, amount, d)", QUERY, verb=ALTER), {"T"}),
    "incremental to full": (mode("INCREMENTAL"), mode("FULL", ALTER), {"T"}),
    "full to adaptive": (mode("FULL"), mode("ADAPTIVE", ALTER), {"T"}),
    "incremental to adaptive": (mode("INCREMENTAL"), mode("ADAPTIVE", ALTER), set()),
    "auto to the current mode": (PLAIN, mode("ADAPTIVE", ALTER), set()),
    "the current mode to auto": (mode("FULL"), mode("AUTO", ALTER), set()),
    "alter changing nothing": (PLAIN, table("t", QUERY.lower(), verb=ALTER), set()),
    "lag": (PLAIN, "ALTER DYNAMIC TABLE t SET TARGET_LAG = '5 minutes';", set()),
    "warehouse": (PLAIN, "ALTER DYNAMIC TABLE t SET WAREHOUSE = other;", set()),
    "scheduler": (PLAIN, "ALTER DYNAMIC TABLE t SET SCHEDULER = DISABLE;", set()),
    "suspend": (PLAIN, "ALTER DYNAMIC TABLE t SUSPEND;", set()),
    "resume": (PLAIN + "ALTER DYNAMIC TABLE t SUSPEND;", "ALTER DYNAMIC TABLE t RESUME;", set()),
    "clustering": (PLAIN, table("t", QUERY, "CLUSTER BY (id)", ALTER), set()),
    "execute as user": (PLAIN, table("t", QUERY, "EXECUTE AS USER etl", ALTER), set()),
    "comment": (PLAIN, "ALTER DYNAMIC TABLE t SET COMMENT = 'new';", set()),
    "rename": (PLAIN, "ALTER DYNAMIC TABLE t RENAME TO u;", set()),
    "swap": (PLAIN + table("u", QUERY + " WHERE id > 0"), "ALTER DYNAMIC TABLE t SWAP WITH u;", set()),
    "frozen region added": (PLAIN, freeze("day < '2024-01-01'"), set()),
    "frozen region grown": (FROZEN, freeze("day < '2025-01-01'"), set()),
    "frozen region grown by OR": (FROZEN, freeze("day < '2024-01-01' OR id < 5"), set()),
    "rolling region grown": (PLAIN + freeze(ROLLING.format(30)), freeze(ROLLING.format(7)), set()),
    "rolling region shrunk": (PLAIN + freeze(ROLLING.format(7)), freeze(ROLLING.format(30)), {"T"}),
    "frozen region shrunk": (FROZEN, freeze("day < '2023-01-01'"), {"T"}),
    "frozen region reshaped": (FROZEN, freeze("id < 5"), {"T"}),
    "frozen region removed": (FROZEN, "ALTER DYNAMIC TABLE t UNSET FROZEN WHERE;", {"T"}),
    "shorter retention": (EXPIRING, f"ALTER STORAGE LIFECYCLE POLICY l SET BODY -> {EXPIRES.format(30)};", set()),
    "longer retention": (EXPIRING, f"ALTER STORAGE LIFECYCLE POLICY l SET BODY -> {EXPIRES.format(365)};", {"T"}),
    "lifecycle policy changed": (EXPIRING, LIFECYCLE_OFF + LIFECYCLE_ON.format("other"), {"T"}),
    "lifecycle policy removed": (EXPIRING, LIFECYCLE_OFF, {"T"}),
    "lifecycle policy added": (PLAIN + LIFECYCLE.format("l"), LIFECYCLE_ON.format("l"), {"T"}),
    "base table replaced": (PLAIN, "CREATE OR REPLACE TABLE src (id INT, amount INT, day DATE);", {"T"}),
    "view replaced": (VIEW + table("t", "SELECT id FROM v"), VIEW, {"T"}),
    "function replaced": (UDF + table("t", "SELECT twice(id) AS id FROM src"), UDF, {"T"}),
    "column dropped and added": (PLAIN, "ALTER TABLE src DROP COLUMN day; ALTER TABLE src ADD COLUMN day DATE;", {"T"}),
    "row policy added": (PLAIN + ROW_POLICY.format("k > 0"), ROW_ON, {"T"}),
    "row policy removed": (
        PLAIN + ROW_POLICY.format("k > 0") + ROW_ON,
        "ALTER TABLE src DROP ROW ACCESS POLICY p;",
        {"T"},
    ),
    "mask added": (PLAIN + MASK.format("k"), MASK_ON.format("amount"), {"T"}),
    "policy added under a full table": (mode("FULL") + ROW_POLICY.format("k > 0"), ROW_ON, set()),
    "row policy's lookup replaced": (PLAIN + ROW_POLICY.format(LOOKS_UP) + ROW_ON, NEW_LOOKUP, {"T"}),
    "read mask's lookup replaced": (
        PLAIN + MASK.format(f"IFF({LOOKS_UP}, k, 0)") + MASK_ON.format("amount"),
        NEW_LOOKUP,
        {"T"},
    ),
    "unread mask's lookup replaced": (
        PLAIN + MASK.format(f"IFF({LOOKS_UP}, k, 0)") + MASK_ON.format("spare"),
        NEW_LOOKUP,
        set(),
    ),
    "unreferenced column added": (PLAIN, "ALTER TABLE src ADD COLUMN more INT;", set()),
    "unreferenced column dropped": (PLAIN, "ALTER TABLE src DROP COLUMN spare;", set()),
    "column added under star": (table("t", "SELECT * FROM src"), "ALTER TABLE src ADD COLUMN more INT;", set()),
    "default added under star": (
        table("t", "SELECT * FROM src"),
        "ALTER TABLE src ADD COLUMN more INT DEFAULT 0;",
        {"T"},
    ),
    "column added under star and more": (
        table("t", "SELECT *, 1 AS one FROM src"),
        "ALTER TABLE src ADD COLUMN more INT;",
        {"T"},
    ),
}


def migrate(workspace, deployed, migration):
    before = {"schemachange-config.yml": "config-version: 1\n", "V1__start.sql": SOURCES + deployed + "\n" + BELOW}
    result = diff(workspace, before, {"V2__change.sql": migration})
    assert result["coverage"]["failed"] == 0
    return result


@pytest.mark.parametrize("row", ROWS)
def test_what_reinitializes(workspace, row):
    deployed, migration, expected = ROWS[row]
    result = migrate(workspace, deployed, migration)
    assert rebuilt(result) == expected
    assert ("reader-broken" in rules(result)) == (row == "rename")
    assert all(change["cause"] for change in result["changes"])
    assert (result["totals"]["one_time_credits"]["expected"] > 0) == bool(expected)


@pytest.mark.parametrize(
    ("migration", "reader"),
    [
        ("ALTER TABLE src DROP COLUMN amount;", "T"),
        ("ALTER TABLE src RENAME COLUMN amount TO total;", "T"),
        ("DROP TABLE src;", "T"),
        ("DROP DYNAMIC TABLE inc;", "DEEP"),
        ("ALTER DYNAMIC TABLE inc RENAME TO other;", "DEEP"),
    ],
)
def test_a_reader_fails_and_does_not_reinitialize(workspace, migration, reader):
    result = migrate(workspace, PLAIN, migration)
    assert [finding["object"] for finding in result["findings"] if finding["rule"] == "reader-broken"] == [reader]
    assert rebuilt(result) == set()
    assert workspace.run("diff", "main").returncode == 1


def test_a_column_of_a_table_defined_elsewhere(workspace):
    deployed = table("t", "SELECT id, amount FROM outside")
    assert "reader-broken" in rules(migrate(workspace, deployed, "ALTER TABLE outside DROP COLUMN amount;"))


def test_going_full_breaks_a_reader_that_asks_for_incremental(workspace):
    deployed = mode("INCREMENTAL") + table("pinned", "SELECT id FROM t", "REFRESH_MODE = INCREMENTAL")
    pinned = changes(migrate(workspace, deployed, mode("FULL", ALTER)))["PINNED"]
    assert (pinned["change"], pinned["verdict_after"], pinned["reinitializes"]) == ("affected", "REJECTED", False)


def test_a_clone_may_reinitialize(workspace):
    result = migrate(workspace, PLAIN, "CREATE DYNAMIC TABLE twin CLONE t;")
    assert list(changes(result)) == ["TWIN"]
    assert "may reinitialize" in changes(result)["TWIN"]["cause"]
    credits = changes(result)["TWIN"]["one_time_credits"]
    assert credits["low"] == 0
