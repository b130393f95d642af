"""What feeds a column, and what reads it."""

import json
import random
import re

import duckdb
import pytest
from conftest import ROOT
from helpers import dynamic
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

TABLES = """\
CREATE TABLE t (a INT NOT NULL, b NUMBER(10, 2), c VARCHAR(9), j VARIANT);
CREATE TABLE u (a INT, d INT, e INT);
CREATE TABLE target (x INT, y INT, z INT);
"""


class Lineage:
    def __init__(self, workspace, sql, *arguments):
        self.document = workspace.write({"p.sql": TABLES + sql}).json("lineage", *arguments)
        self.relations = {each["name"]: each for each in self.document["relations"]}
        self.columns = {
            f"{name}.{column['name']}": column for name, each in self.relations.items() for column in each["columns"]
        }

    def inputs(self, column, role="value"):
        return spelt(each for each in self.columns[column]["inputs"] if each["role"] == role)

    def values(self, relation):
        return [self.inputs(f"{relation}.{column['name']}") for column in self.relations[relation]["columns"]]

    def read_by(self, reader):
        return " ".join(sorted(name for name, column in self.columns.items() if reader in column["readers"]))

    def gaps(self):
        return sorted(name for name, column in self.columns.items() if column["gaps"])


def spelt(references):
    return " ".join(sorted(f"{each['relation']}.{each['column']}" for each in references))


def task(body, name="job"):
    return f"CREATE TASK {name} WAREHOUSE = wh SCHEDULE = '5 MINUTE' AS {body};\n"


@pytest.mark.parametrize(
    ("query", "values"),
    [
        ("SELECT a + b AS s, s * 2 AS twice, 1 AS one FROM t", ["T.A T.B", "T.A T.B", ""]),
        ("SELECT CASE WHEN a > 0 THEN c END AS x FROM t", ["T.A T.C"]),
        ("SELECT SUM(b) OVER (PARTITION BY a ORDER BY c) AS x FROM t", ["T.A T.B T.C"]),
        ("SELECT COUNT(*) AS n, COUNT(*) OVER (PARTITION BY a) AS m FROM t GROUP BY a", ["", "T.A"]),
        ("SELECT OBJECT_CONSTRUCT(* EXCLUDE a) AS o, HASH(*) AS h FROM u", ["U.D U.E", "U.A U.D U.E"]),
        ("WITH w (p, q) AS (SELECT b, a FROM t) SELECT q, p FROM w", ["T.A", "T.B"]),
        ("SELECT * EXCLUDE a REPLACE (a + e AS d) RENAME e AS f FROM u", ["U.A U.E", "U.E"]),
        ("SELECT a FROM t UNION ALL SELECT d FROM u", ["T.A U.D"]),
        ("SELECT a FROM t INTERSECT SELECT d FROM u", ["T.A U.D"]),
        ("SELECT a FROM t EXCEPT SELECT d FROM u INTERSECT SELECT e FROM u", ["T.A"]),
        ("SELECT a, b FROM t UNION ALL BY NAME SELECT d AS b, e AS a FROM u", ["T.A U.E", "T.B U.D"]),
        ("SELECT a FROM t JOIN u USING (a)", ["T.A"]),
        ("SELECT a FROM t RIGHT JOIN u USING (a)", ["U.A"]),
        ("SELECT a, t.a AS own FROM t FULL JOIN u USING (a)", ["T.A U.A", "T.A"]),
        ("SELECT (SELECT MAX(d) FROM u WHERE u.a = t.a) AS m FROM t", ["U.D"]),
        ("SELECT b IN (SELECT d FROM u) AS i, EXISTS (SELECT e FROM u) AS x FROM t", ["T.B U.D", ""]),
        ("SELECT f.value AS v FROM t, LATERAL FLATTEN(input => j) f", ["T.J"]),
        ("SELECT * FROM u PIVOT (SUM(d) FOR e IN (1 AS one, 2 AS two))", ["U.A", "U.D U.E", "U.D U.E"]),
        ("SELECT * FROM u UNPIVOT (v FOR n IN (d, e))", ["U.A", "", "U.D U.E"]),
        ("SELECT $2 AS x FROM u", ["U.D"]),
        ("SELECT column1 FROM VALUES (1), (2)", [""]),
        (
            "WITH RECURSIVE r (p, q) AS (SELECT a, d FROM u UNION ALL SELECT q, 1 FROM r) SELECT p, q FROM r",
            ["U.A U.D", "U.D"],
        ),
        ("SELECT k FROM (SELECT * EXCLUDE m FROM far)", ["FAR.K"]),
        ("SELECT k, d FROM far, u", ["FAR.K", "U.D"]),
    ],
)
def test_what_makes_a_value(workspace, query, values):
    lineage = Lineage(workspace, f"CREATE VIEW v AS {query};")
    assert lineage.values("V") == values
    assert lineage.gaps() == []


@pytest.mark.parametrize(
    ("query", "roles"),
    [
        (
            "SELECT MAX(e) AS x FROM t JOIN u ON t.a = u.a WHERE b > 0 GROUP BY c HAVING SUM(d) > 1",
            ["T.B U.D", "T.A U.A", "T.C"],
        ),
        (
            "WITH w AS (SELECT * FROM u WHERE d > 0), unused AS (SELECT a FROM t WHERE b > 0) SELECT a AS x FROM w",
            ["U.D", "", ""],
        ),
        ("SELECT a AS x FROM u QUALIFY RANK() OVER (ORDER BY d) = 1 ORDER BY e", ["U.D", "", ""]),
        ("SELECT a AS x FROM u ORDER BY e LIMIT 1", ["U.E", "", ""]),
        ("SELECT a AS x FROM (SELECT DISTINCT * FROM u)", ["", "", "U.A U.D U.E"]),
        ("SELECT SUM(d) AS x, e FROM u GROUP BY ALL", ["", "", "U.E"]),
        ("SELECT a AS x FROM t WHERE EXISTS (SELECT * FROM u WHERE d = b)", ["T.B U.D", "", ""]),
        ("SELECT a AS x FROM t EXCEPT SELECT d FROM u", ["T.A U.D", "", ""]),
    ],
)
def test_what_decides_the_rows(workspace, query, roles):
    lineage = Lineage(workspace, dynamic("v", query))
    assert [lineage.inputs("V.X", role) for role in ("filter", "join", "group")] == roles


@pytest.mark.parametrize(
    ("query", "read"),
    [
        ("WITH w AS (SELECT * FROM u) SELECT a FROM w", "U.A"),
        ("SELECT COUNT(*) AS n FROM u", ""),
        ("SELECT 1 AS n FROM t WHERE EXISTS (SELECT * FROM u)", ""),
        ("WITH w AS (SELECT a, d FROM u) SELECT a FROM w", "U.A U.D"),
        ("WITH w AS (SELECT * EXCLUDE e FROM u) SELECT a FROM w", "U.A U.E"),
        ("SELECT a FROM (SELECT * FROM u UNION ALL SELECT 1, 2, 3)", "U.A U.D U.E"),
        ("SELECT * FROM u", "U.A U.D U.E"),
    ],
)
def test_a_star_reads_only_what_is_used(workspace, query, read):
    assert Lineage(workspace, f"CREATE VIEW v AS {query};").read_by("V") == read


def test_a_column_has_its_type_and_place(workspace):
    lineage = Lineage(
        workspace,
        'CREATE TABLE s (k, total) AS\nSELECT a, SUM(b) FROM t GROUP BY a;\nCREATE VIEW v AS SELECT a, c AS "c d", k FROM t, far;',
    )
    facts = {name: (each["type"], each["nullable"]) for name, each in lineage.columns.items() if name[0] in "SV"}
    assert facts == {
        "S.K": ("NUMBER(38,0)", True),
        "S.TOTAL": ("NUMBER(22,2)", True),
        "V.A": ("NUMBER(38,0)", False),
        "V.c d": ("VARCHAR(9)", True),
        "V.K": (None, None),
    }
    assert lineage.values("S") == ["T.A", "T.B"]
    assert (lineage.columns["S.TOTAL"]["line"], lineage.columns["S.TOTAL"]["column"]) == (4, 20)
    assert [(lineage.relations[name]["kind"], lineage.relations[name]["complete"]) for name in ("S", "FAR")] == [
        ("table", True),
        ("source", False),
    ]


def test_a_function_passes_on_its_arguments_and_its_own_reads(workspace):
    lineage = Lineage(
        workspace,
        """CREATE FUNCTION rate(k INT) RETURNS INT AS 'SELECT MAX(d) FROM u WHERE a = k';
        CREATE FUNCTION twice(k INT) RETURNS INT AS '2 * rate(k)';
        CREATE FUNCTION pairs() RETURNS TABLE (d INT, e INT) AS 'SELECT d, e FROM u';
        CREATE VIEW v AS SELECT twice(a) AS x FROM t;
        CREATE VIEW w AS SELECT p.e FROM TABLE(pairs()) p;""",
        "--focus",
        "u",
    )
    assert (lineage.inputs("V.X"), lineage.inputs("V.X", "filter")) == ("T.A U.D", "U.A")
    assert lineage.values("W") == ["U.E"]
    assert lineage.columns["U.A"]["readers"] == ["RATE", "TWICE", "V"]


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("INSERT INTO target SELECT * FROM u", ["U.A", "U.D", "U.E"]),
        ("INSERT INTO target (z, x) SELECT a, d FROM u", ["U.D", "", "U.A"]),
        ("INSERT INTO target (x, y) VALUES (1, (SELECT MAX(d) FROM u))", ["", "U.D", ""]),
        ("UPDATE target SET y = d + z FROM u WHERE x = a", ["", "TARGET.Z U.D", ""]),
        (
            "MERGE INTO target USING u ON x = a WHEN MATCHED THEN UPDATE SET y = d WHEN NOT MATCHED THEN INSERT VALUES (a, e, 0)",
            ["U.A", "U.D U.E", ""],
        ),
        (
            "MERGE INTO target USING (SELECT a AS z, d AS x, e AS y FROM u) s ON target.x = s.x WHEN NOT MATCHED THEN INSERT ALL BY NAME",
            ["U.D", "U.E", "U.A"],
        ),
        ("DELETE FROM target WHERE x IN (SELECT a FROM u)", ["", "", ""]),
    ],
)
def test_the_dml_of_a_task(workspace, body, values):
    lineage = Lineage(workspace, task(body))
    assert lineage.values("TARGET") == values
    assert lineage.relations["TARGET"]["writers"] == ["JOB"]
    assert lineage.gaps() == []


CHANGES = (
    """\
CREATE STREAM s ON TABLE u;
CREATE PROCEDURE load() RETURNS INT LANGUAGE SQL AS $$ BEGIN
  CREATE TEMPORARY TABLE batch AS SELECT * FROM s WHERE METADATA$ISUPDATE;
  MERGE INTO target USING batch ON x = a
  WHEN MATCHED AND METADATA$ACTION = 'DELETE' THEN DELETE
  WHEN MATCHED THEN UPDATE SET y = d;
END $$;
"""
    + task("CALL load()")
    + dynamic("report", "SELECT y AS total, z FROM target")
)


def test_a_trail_runs_through_a_stream_a_procedure_and_its_temporary_table(workspace):
    lineage = Lineage(workspace, CHANGES, "--focus", "report.total")
    assert spelt(lineage.columns["REPORT.TOTAL"]["sources"]) == "U.D"
    assert lineage.inputs("TARGET.Y", "join") == "BATCH.A TARGET.X"
    assert lineage.inputs("TARGET.Y", "filter") == "BATCH.METADATA$ACTION"
    assert lineage.inputs("BATCH.D", "filter") == "S.METADATA$ISUPDATE"
    assert lineage.columns["S.D"]["readers"] == ["JOB", "LOAD"]
    assert [name for name, column in lineage.columns.items() if "sources" in column] == ["REPORT.TOTAL"]
    assert not {"REPORT.Z", "U.E", "T.A"} & lineage.columns.keys()


@pytest.mark.parametrize(("word", "second"), [("ALL", "T.B"), ("FIRST", "T.A T.B")])
def test_a_multi_table_insert(workspace, word, second):
    routes = "WHEN p > 0 THEN INTO target (x) VALUES (p + q) WHEN q > 0 THEN INTO target (y) VALUES ($2) ELSE INTO u"
    lineage = Lineage(workspace, task(f"INSERT {word} {routes} SELECT a AS p, b AS q, LEN(c) AS r FROM t"))
    assert (lineage.values("TARGET"), lineage.values("U")) == (["T.A T.B", "T.B", ""], ["T.A", "T.B", "T.C"])
    assert [lineage.inputs(column, "filter") for column in ("TARGET.X", "TARGET.Y", "U.A")] == [
        "T.A",
        second,
        "T.A T.B",
    ]


def test_a_written_column_is_not_read(workspace):
    assert Lineage(workspace, task("UPDATE target SET y = 1 WHERE x = 2")).read_by("JOB") == "TARGET.X"


def test_an_outside_tables_columns_pass_through_stars(workspace):
    sql = "CREATE VIEW v AS SELECT * FROM far; CREATE VIEW w AS SELECT * FROM v; CREATE VIEW x AS SELECT k FROM w;"
    assert spelt(Lineage(workspace, sql, "--focus", "x.k").columns["X.K"]["sources"]) == "FAR.K"
    assert list(Lineage(workspace, sql, "--focus", "far.k").columns) == ["FAR.K", "V.K", "W.K", "X.K"]


@pytest.mark.parametrize(
    ("sql", "cut", "words"),
    [
        ("CREATE VIEW v AS SELECT k, far.m FROM far, away;", ["V.K"], "unknown columns of `FAR` or `AWAY`"),
        ("CREATE VIEW v AS SELECT a FROM t UNION ALL SELECT * FROM far;", ["V.A"], "this branch"),
        ("CREATE VIEW v (p) AS SELECT * FROM far;", ["V.P"], "which one fills `P`"),
        (task("INSERT INTO target SELECT 1, * FROM far"), ["TARGET.Y", "TARGET.Z"], "which one fills"),
    ],
)
def test_it_says_where_a_trail_is_cut(workspace, sql, cut, words):
    assert Lineage(workspace, sql).gaps() == cut
    assert words in workspace.run("lineage", "--focus", cut[0]).stdout


def test_a_clone_keeps_its_sources_through_renames(workspace):
    renames = "".join(f"ALTER TABLE c RENAME COLUMN {old} TO {new};" for old, new in ("dx", "ed", "xy"))
    lineage = Lineage(workspace, f"CREATE TABLE c CLONE u; {renames} CREATE VIEW v AS SELECT a, d, y FROM c;")
    assert [lineage.inputs(f"C.{name}") for name in "ADY"] == ["U.A", "U.E", "U.D"]


def test_a_qualifier_tells_namesakes_apart(workspace):
    tables = "CREATE TABLE d1.s.p (a INT); CREATE TABLE d2.s.p (a INT); CREATE TABLE d2.r.p (a INT, nextval INT);"
    query = "SELECT d2.s.p.*, d1.s.p.a AS b, r.p.nextval AS c FROM d1.s.p, d2.s.p, d2.r.p"
    assert Lineage(workspace, f"{tables} CREATE VIEW v AS {query};").values("V") == [
        "D2.S.P.A",
        "D1.S.P.A",
        "D2.R.P.NEXTVAL",
    ]


def test_ilike_counts_characters(workspace):
    sql = """CREATE TABLE w ("é1" INT, ab1 INT); CREATE VIEW v AS SELECT * ILIKE '_1' FROM w;"""
    assert [column["name"] for column in Lineage(workspace, sql).relations["V"]["columns"]] == ["é1"]


def test_a_cycle_ends(workspace):
    sql = "CREATE STREAM s ON TABLE target;" + task("INSERT INTO target SELECT x + d, y, z FROM s, u")
    sql += "CREATE VIEW v AS SELECT k FROM w; CREATE VIEW w AS SELECT k FROM v;"
    assert spelt(Lineage(workspace, sql, "--focus", "target.x").columns["TARGET.X"]["sources"]) == "U.D"
    assert "(see above)" in workspace.run("lineage", "--focus", "target.x").stdout
    assert Lineage(workspace, sql, "--focus", "v.k").columns["V.K"]["sources"] == []


def test_a_long_chain_is_followed_to_its_end(workspace):
    views = "".join(f"CREATE VIEW v{i + 1} AS SELECT a FROM v{i};\n" for i in range(3000))
    lineage = Lineage(workspace, "CREATE VIEW v0 AS SELECT a FROM t;" + views, "--focus", "v3000.a")
    assert spelt(lineage.columns["V3000.A"]["sources"]) == "T.A"
    text = workspace.run("lineage", "--focus", "v3000.a").stdout
    assert "T.A" in text
    assert max(map(len, text.splitlines())) < 120


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("targte", "did you mean TARGET?"),
        ("targte.x", "did you mean TARGET?"),
        ("report.totl", "did you mean TOTAL?"),
        ("u.nothing", "it has A, D, E"),
    ],
)
def test_an_unknown_name_exits_2_with_the_nearest(workspace, typed, hint):
    done = workspace.write({"p.sql": TABLES + CHANGES}).run("lineage", "--focus", typed)
    assert (done.returncode, done.stdout) == (2, "")
    assert hint in done.stderr


def test_names_stay_text(workspace):
    odd = '"x.y""]; <b>\x1b[2J%%{"'
    workspace.write({"p.sql": TABLES + f"CREATE VIEW {odd} AS SELECT a AS {odd} FROM t;"})
    texts = {
        each: workspace.run("lineage", "--focus", f"{odd}.{odd}", "--format", each).stdout
        for each in ("text", "dot", "mermaid")
    }
    assert all("\x1b" not in text for text in texts.values())
    assert "T.A" in texts["text"]
    assert re.sub(r'"(?:[^"\\]|\\.)*"', "", texts["dot"]).count("<b>") == 0
    assert texts["dot"].count(" -> ") == texts["mermaid"].count(" --> ") == 1
    assert not re.search("<b>|%%", texts["mermaid"])


def test_openlineage_events_fit_the_published_schemas(workspace):
    schemas = [json.loads(path.read_text()) for path in (ROOT / "tests/openlineage").glob("*.json")]
    registry = Registry().with_resources((each["$id"], Resource.from_contents(each)) for each in schemas)

    def validate(document, url):
        checker = Draft202012Validator.FORMAT_CHECKER
        Draft202012Validator({"$ref": url}, registry=registry, format_checker=checker).validate(document)

    workspace.write({"p.sql": TABLES + CHANGES + dynamic("busy", "SELECT a FROM t WHERE b > 0")})
    options = ["--format", "openlineage", "--namespace", "snowflake://o-a", "--now", "2026-01-02T03:04:05Z"]
    events = {event["job"]["name"]: event for event in json.loads(workspace.run("lineage", *options).stdout)}
    assert events.keys() == {"S", "BATCH", "TARGET", "REPORT", "BUSY"}
    for event in events.values():
        validate(event, event["schemaURL"])
        validate(event, event["schemaURL"].partition("#")[0])
        for facet in event["outputs"][0]["facets"].values():
            validate(facet, facet["_schemaURL"])
    assert events["BUSY"]["eventTime"] == "2026-01-02T03:04:05Z"
    facet = events["BUSY"]["outputs"][0]["facets"]["columnLineage"]
    table = {"namespace": "snowflake://o-a", "name": "T"}
    assert facet["fields"] == {"A": {"inputFields": [table | {"field": "A", "transformations": [{"type": "DIRECT"}]}]}}
    assert facet["dataset"] == [table | {"field": "B", "transformations": [{"type": "INDIRECT", "subtype": "FILTER"}]}]


def random_views(rng):
    """Each has the columns p, q and r. Values are only added, so none hides another."""
    names = ["b0", "b1", "b2"]
    for number in range(8):
        left, right = rng.choice(names), rng.choice(names)

        def items(*aliases):
            columns = [f"{alias}.{column}" for alias in aliases for column in "pqr"]
            return ", ".join(f"{' + '.join(rng.sample(columns, rng.randint(1, 2)))} AS {name}" for name in "pqr")

        query = rng.choice(
            [
                f"SELECT {items('l', 'm')} FROM {left} l JOIN {right} m ON l.p >= 0 AND m.q >= 0",
                f"WITH w AS (SELECT * FROM {left}) SELECT {items('w')} FROM w WHERE w.r >= 0",
                f"WITH w (r, p, q) AS (SELECT * FROM {left}) SELECT {items('w')} FROM w",
                f"SELECT {items('l')} FROM (SELECT * FROM {left} UNION ALL SELECT r, q, p FROM {right}) l",
                f"SELECT * REPLACE (p + r AS q) FROM {left}",
                f"SELECT p, (SELECT MAX(m.r) FROM {right} m) AS q, SUM(r) AS r FROM {left} GROUP BY p",
            ]
        )
        names.append(f"v{number}")
        yield f"CREATE VIEW v{number} AS {query};\n"


@pytest.mark.parametrize("seed", range(12))
def test_the_sources_are_the_columns_that_change_the_result(workspace, seed):
    """Each base column is made 1 in turn, with the others 0. DuckDB then shows which results it reaches."""
    sql = "".join(f"CREATE TABLE b{i} (p INT, q INT, r INT);\n" for i in range(3)) + "".join(
        random_views(random.Random(seed))
    )
    database = duckdb.connect()
    database.execute(sql + "".join(f"INSERT INTO b{i} VALUES (0, 0, 0);" for i in range(3)))
    reached = {column: [] for column in "PQR"}
    for table, column in ((f"B{i}", column) for i in range(3) for column in "PQR"):
        database.execute(f"UPDATE {table} SET {column} = 1")
        for name, most in zip(
            "PQR", database.execute("SELECT MAX(p), MAX(q), MAX(r) FROM v7").fetchall()[0], strict=True
        ):
            reached[name] += [f"{table}.{column}"] if most else []
        database.execute(f"UPDATE {table} SET {column} = 0")
    focused = Lineage(workspace, sql, "--focus", "v7")
    assert {name: spelt(focused.columns[f"V7.{name}"]["sources"]).split() for name in "PQR"} == reached

    whole = Lineage(workspace, sql)
    for name, column in focused.columns.items():
        assert (whole.columns[name]["readers"], whole.inputs(name)) == (column["readers"], focused.inputs(name))


def test_a_union_by_name_of_declared_sides_has_all_their_columns_and_types(workspace):
    lineage = Lineage(workspace, "CREATE VIEW v AS SELECT a, c FROM t UNION ALL BY NAME SELECT d, 'x' AS c FROM u;")
    assert lineage.values("V") == ["T.A", "T.C", "U.D"]
    assert lineage.columns["V.A"]["type"] == lineage.columns["V.D"]["type"] == lineage.columns["T.A"]["type"]
    assert lineage.columns["V.A"]["nullable"] is not False
    assert (lineage.relations["V"]["complete"], lineage.gaps()) == (True, [])


@pytest.mark.parametrize(("other", "is_known"), [("u", True), ("outside", False)])
def test_the_shared_column_of_a_full_join_has_the_type_of_both_sides(workspace, other, is_known):
    lineage = Lineage(workspace, f"CREATE VIEW v AS SELECT a FROM t FULL JOIN {other} USING (a);")
    assert lineage.columns["V.A"]["type"] == (lineage.columns["T.A"]["type"] if is_known else None)
