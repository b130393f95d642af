"""Splitting, bad input and limits."""

import pytest
from helpers import dynamic, rules, text_at

GOOD = dynamic("good", "SELECT k FROM t WHERE s = 'x'")


@pytest.mark.parametrize(
    "before",
    [
        "SELECT 1\n",
        "SELECT a AS json\n",
        "ALTER TABLE t ADD COLUMN s TEXT\n",
        "EXPLAIN USING TEXT\nCREATE DYNAMIC TABLE ghost AS SELECT 1;",
        "GRANT SELECT ON t TO ROLE r\n",
        "A title above the script\n",
        "BEGIN\n",
        "CREATE TABLE t (k INT, s TEXT)\nUSE WAREHOUSE wh\n",
        "DECLARE n INT; BEGIN IF (n > 1) THEN RETURN CASE WHEN n THEN 1 END; END IF; CASE n WHEN 1 THEN NULL; END CASE; END;",
        "PUT file:///tmp/*.csv @s/a--b//c;",
        "SHOW TABLES ->> SELECT 1 FROM $1;",
        "INSERT INTO notes VALUES ('a;\nCREATE DYNAMIC TABLE ghost AS SELECT 1;');",
    ],
)
def test_what_comes_before_hides_nothing(workspace, before):
    plan = workspace.write({"a.sql": before + GOOD}).json("plan")
    assert [(table["table"], table["verdict"]) for table in plan["dynamic_tables"]] == [("GOOD", "INCREMENTAL")]
    assert plan["coverage"]["failed"] == 0


@pytest.mark.parametrize(
    ("query", "place", "expected"),
    [
        ("SELECT k FROM t WHERE k == 1", "=", "an expression"),
        ("SELECT F(1 b) FROM t", "b", "`)`"),
        ("SELECT k FROM t a b", "b", "a second alias"),
        ("SELECT k FROM t WHERE k IN 5", "5", "a list"),
        ("FROM t SELECT k", "FROM", "a query"),
    ],
)
def test_a_statement_that_is_not_understood(workspace, query, place, expected):
    sql = dynamic("bad", query) + dynamic("reader", "SELECT k FROM bad") + GOOD
    plan = workspace.write({"a.sql": sql}).json("plan")
    tables = {table["table"]: table for table in plan["dynamic_tables"]}
    assert [tables[name]["verdict"] for name in ("BAD", "READER", "GOOD")] == ["UNKNOWN", "UNKNOWN", "INCREMENTAL"]
    assert tables["BAD"]["effective_lag_seconds"] == 3600
    (finding,) = [finding for finding in plan["findings"] if finding["severity"] != "note"]
    assert (finding["rule"], finding["severity"], finding["confidence"]) == (
        "statement-not-understood",
        "warning",
        "unknown",
    )
    assert text_at(sql, finding) == place
    assert expected in finding["message"]
    assert plan["coverage"]["failed"] == 1
    assert "not understood" in workspace.run("plan").stdout
    assert (workspace.run("check").returncode, workspace.run("check", "--strict").returncode) == (0, 1)


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("SELECT 'k FROM t", "'"),
        ('SELECT "k FROM t', '"'),
        ("SELECT (k FROM t", "("),
        ("SELECT k) FROM t", ")"),
        ("SELECT $$k FROM t", "$$"),
        ("SELECT k /* FROM t", "/*"),
    ],
)
def test_what_is_never_closed_is_a_certain_error(workspace, query, start):
    sql = dynamic("bad", query) + GOOD
    plan = workspace.write({"a.sql": sql}).json("plan")
    assert [table["verdict"] for table in plan["dynamic_tables"]] == ["REJECTED", "INCREMENTAL"]
    (finding,) = [finding for finding in plan["findings"] if finding["severity"] != "note"]
    assert (finding["rule"], finding["severity"], finding["confidence"], finding["line"]) == (
        "syntax-error",
        "error",
        "certain",
        2,
    )
    assert text_at(sql, finding).startswith(start)
    assert workspace.run("check").returncode == 1


@pytest.mark.parametrize("head", ["CRAETE DYNAMIC TABLE", "CREATE DYNAMC TABLE", "CREATE DYNAMIC TABEL"])
def test_a_misspelt_definition_is_not_skipped(workspace, head):
    result = workspace.write({"a.sql": f"{head} d TARGET_LAG = '1 hour' WAREHOUSE = wh AS SELECT k FROM t;"}).json(
        "plan"
    )
    assert result["coverage"]["failed"] == 1


def test_ddl_is_followed_into_literals_and_blocks(workspace):
    quoted = dynamic("a", "SELECT k FROM t LIMIT 1").replace("'", "''")
    sql = f"EXECUTE IMMEDIATE '{quoted}';\nBEGIN\n{dynamic('b', 'SELECT k FROM t')}END;\nBEGIN IF (x) THEN {dynamic('c', 'SELECT k FROM t')} END IF; END;"
    plan = workspace.write({"a.sql": sql}).json("plan")
    assert [table["table"] for table in plan["dynamic_tables"]] == ["A", "B", "C"]
    assert text_at(sql, plan["dynamic_tables"][0]["reasons"][0]) == "LIMIT 1"
    assert "ddl-not-analysed" not in rules(plan["findings"])


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: f"SELECT {'(' * n}k{')' * n} FROM t",
        lambda n: f"SELECT {'CASE WHEN a THEN ' * n}1{' END' * n} AS k FROM t",
        lambda n: f"SELECT k FROM t WHERE {'NOT ' * n}a",
        lambda n: f"SELECT k{'::INT' * n} AS k FROM t",
        lambda n: f"{'SELECT * FROM (' * n}SELECT k FROM t{')' * n}",
    ],
)
def test_the_nesting_limit(workspace, nest):
    plan = workspace.write({"a.sql": dynamic("deep", nest(495)) + dynamic("deeper", nest(100_000))}).json("plan")
    assert [table["verdict"] for table in plan["dynamic_tables"]] == ["INCREMENTAL", "UNKNOWN"]
    (finding,) = [finding for finding in plan["findings"] if finding["rule"] == "limit-exceeded"]
    assert "500 levels" in finding["message"]


def test_the_statement_limit(workspace):
    plan = workspace.write({"a.sql": dynamic("big", f"SELECT '{'x' * 2**24}' AS k FROM t") + GOOD}).json("plan")
    assert [table["verdict"] for table in plan["dynamic_tables"]] == ["UNKNOWN", "INCREMENTAL"]
    assert any("16 MB" in finding["message"] for finding in plan["findings"])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_places_count_characters_in_any_encoding(workspace, encoding, line_end):
    sql = "-- é\n" + dynamic("d", "SELECT 'été' AS s, RANDOM() AS r FROM t")
    (reason,) = workspace.write({"a.sql": sql.replace("\n", line_end).encode(encoding)}).tables()["D"]["reasons"]
    assert [reason[key] for key in ("line", "column", "end_line", "end_column")] == [3, 20, 3, 26]


def test_a_table_in_an_exception_handler_is_not_skipped_in_silence(workspace):
    sql = f"BEGIN {GOOD} EXCEPTION WHEN OTHER THEN {dynamic('spare', 'SELECT k FROM t')} END;"
    answer = workspace.write({"a.sql": sql}).json("check")
    assert (rules(answer["findings"]), answer["coverage"]["failed"]) == (["ddl-not-analysed"], 1)


@pytest.mark.parametrize("space", [r"\x20", r"\040", r"\u0020"])
def test_a_character_may_be_written_by_its_code(workspace, space):
    workspace.write({"a.sql": dynamic("a", "SELECT k FROM t", lag=f"'2{space}minutes'")})
    assert workspace.tables()["A"]["effective_lag_seconds"] == 120


def test_a_query_in_the_range_of_a_loop_is_checked(workspace):
    body = "BEGIN FOR i IN 1 TO (SELECT COUNT(nope) FROM t) DO NULL; END FOR; END"
    sql = f"CREATE TABLE t (k INT); CREATE TASK a SCHEDULE = '1 HOUR' AS {body};"
    assert "unknown-column" in rules(workspace.write({"a.sql": sql}).json("check")["findings"])


@pytest.mark.parametrize(
    "before",
    ["GRANT USAGE ON SCHEMA d.s TO ROLE caller", "EXPLAIN SELECT a::TEXT", "EXPLAIN SELECT a FROM d.s.changes"],
)
def test_a_statement_that_ends_in_a_keyword_of_its_own_does_not_swallow_the_next(workspace, before):
    assert list(workspace.write({"a.sql": before + "\n" + dynamic("a", "SELECT k FROM t")}).tables()) == ["A"]


@pytest.mark.parametrize(
    "columns", ["note STRING k INT", "note VARCHAR(9) NOT NULL\n k NUMBER(9)", "n INT DEFAULT 0 k DATE"]
)
def test_a_missing_comma_between_columns_is_reported_there_and_not_in_readers(workspace, columns):
    workspace.write({"t.sql": f"CREATE TABLE t (id INT, {columns});", "a.sql": dynamic("a", "SELECT k FROM t")})
    found = [it for it in workspace.json("check")["findings"] if it["severity"] != "note"]
    assert {it["file"] for it in found} == {"t.sql"}
    assert "expected a comma" in found[0]["message"]


@pytest.mark.parametrize(
    "column",
    [
        "k TIMESTAMP WITH LOCAL TIME ZONE",
        "k TIMESTAMP(3) WITHOUT TIME ZONE",
        "k DATE DEFAULT DATE '2020-01-01'",
        "k DATE NOT NULL DEFAULT DATE(CURRENT_TIMESTAMP())",
        "k INT NOT NULL REFERENCES date (id)",
        "k INT REFERENCES dim.date (id)",
        "k INT NOT NULL CONSTRAINT number UNIQUE",
        "k NATIONAL CHAR VARYING(3)",
        "k INT {{ more }} {{ traits }} DATE",
        "k INT {{ more_columns }} d DATE",
    ],
)
def test_a_types_name_may_stand_later_in_a_column(workspace, column):
    workspace.write({"t.sql": f"CREATE TABLE t (id INT, {column});", "a.sql": dynamic("a", "SELECT k FROM t")})
    assert workspace.json("check")["coverage"]["failed"] == 0


@pytest.mark.parametrize("change", ["t ADD COLUMN k INT,", "IF EXISTS d.s.t ADD k NUMBER(", "s.t ADD k INT COMMENT 'x"])
def test_an_alter_that_is_not_understood_puts_only_its_tables_columns_in_doubt(workspace, change):
    workspace.write(
        {
            "V1__a.sql": "USE SCHEMA d.s; CREATE TABLE t (id INT); CREATE TABLE k (id INT);",
            "V2__b.sql": f"USE SCHEMA d.s; ALTER TABLE {change};",
            "R__c.sql": dynamic("d.s.a", "SELECT k FROM d.s.t") + dynamic("d.s.b", "SELECT k FROM d.s.k"),
        }
    )
    found = workspace.json("check")["findings"]
    assert [it["object"] for it in found if it["rule"] == "unknown-column"] == ["D.S.B"]
    assert "V2__b.sql" in [it["file"] for it in found if it["severity"] != "note"]
