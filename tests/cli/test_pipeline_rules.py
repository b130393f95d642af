"""Streams and tasks beyond the conformance cases: control flow, order, project styles and secrets."""

import pytest

TABLES = "CREATE TABLE src (id INT, v INT);\nCREATE TABLE a (id INT, v INT);\nCREATE TABLE b (id INT, v INT);\n"
STREAM = TABLES + "CREATE STREAM s ON TABLE src APPEND_ONLY = TRUE;\n"
TAKE = "INSERT INTO a SELECT id, v FROM s;"


def task(name, body, options="SCHEDULE = '1 HOUR'"):
    return f"CREATE OR REPLACE TASK {name} WAREHOUSE = wh {options} AS\n{body.rstrip(';')};\n"


def procedure(name, body, rights=""):
    return f"CREATE PROCEDURE {name}() RETURNS INT LANGUAGE SQL {rights} AS $$\nBEGIN\n{body}\nEND $$;\n"


def found(workspace, files, rule):
    """The confidence of each finding of the rule."""
    answer = workspace.write(files if isinstance(files, dict) else {"a.sql": files}).json("check", "--allow-empty")
    assert answer["coverage"]["failed"] == 0, answer["findings"]
    return [finding["confidence"] for finding in answer["findings"] if finding["rule"] == rule]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"{TAKE} SELECT COUNT(*) FROM s;", ["certain"]),
        (f"SELECT COUNT(*) FROM s; {TAKE}", []),
        (f"IF (x) THEN {TAKE} ELSEIF (y) THEN {TAKE} ELSE {TAKE} END IF;", []),
        (f"CASE (x) WHEN 1 THEN {TAKE} ELSE {TAKE} END CASE;", []),
        (f"IF (x) THEN {TAKE} RETURN 1; END IF; {TAKE}", []),
        (f"IF (x) THEN {TAKE} END IF; {TAKE}", ["likely"]),
        (f"FOR i IN 1 TO 3 DO {TAKE} END FOR;", ["likely"]),
        (f"WHILE (SYSTEM$STREAM_HAS_DATA('s')) DO {TAKE} END WHILE;", []),
        (f"BEGIN TRANSACTION; {TAKE} ROLLBACK; {TAKE}", []),
        (f"BEGIN; {TAKE} {TAKE} COMMIT;", []),
        (f"BEGIN TRANSACTION; {TAKE} COMMIT; BEGIN TRANSACTION; {TAKE} COMMIT;", ["certain"]),
        (f"BEGIN TRANSACTION; CREATE TEMP TABLE t AS SELECT * FROM s; {TAKE} COMMIT;", ["certain"]),
        (f"LET c CURSOR FOR SELECT id FROM s; {TAKE} OPEN c;", ["certain"]),
        (f"{TAKE} LET n INT := (SELECT COUNT(*) FROM s);", ["certain"]),
        (f"{TAKE} IF (EXISTS (SELECT 1 FROM s)) THEN RETURN 1; END IF;", ["certain"]),
        (f"{TAKE} WITH s AS (SELECT 1) SELECT * FROM s;", []),
        (f"SYSTEM$LOG_INFO('begin'); {TAKE}", []),
        (f"COPY INTO b FROM @g PATTERN = :wanted; {TAKE}", []),
        (f"{TAKE} EXCEPTION WHEN OTHER THEN {TAKE}", []),
        ("INSERT ALL INTO a INTO b SELECT * FROM s UNION ALL SELECT * FROM s;", []),
        (f"EXECUTE IMMEDIATE '{TAKE}'; CALL take();", ["certain"]),
        ("BEGIN TRANSACTION; CALL take(); CALL take(); COMMIT;", []),
    ],
)
def test_a_second_read_follows_the_flow_of_control(workspace, body, expected):
    sql = STREAM + procedure("take", TAKE) + task("t", f"BEGIN\n{body}\nEND")
    assert found(workspace, sql, "stream-read-twice-without-transaction") == expected


@pytest.mark.parametrize(
    ("source", "clause", "fires"),
    [
        ("s", "", True),
        ("s", "AND c.METADATA$ACTION = 'INSERT'", False),
        ("s", "AND c.METADATA$ACTION = 'DELETE'", True),
        ("s", "AND c.METADATA$ISUPDATE", False),
        ("(SELECT * FROM s WHERE METADATA$ACTION <> 'DELETE')", "", False),
        ("(SELECT * FROM s WHERE METADATA$ACTION IN ('INSERT', 'DELETE'))", "", True),
        ("(SELECT * FROM s WHERE METADATA$ACTION = 'INSERT' OR v > 1)", "", True),
        ("(SELECT id, v, METADATA$ISUPDATE AS u FROM s)", "", True),
        ("(SELECT id, v, METADATA$ACTION AS op FROM s)", "AND op = 'INSERT'", False),
        ("(SELECT * FROM src WHERE id IN (SELECT id FROM s))", "", False),
    ],
)
def test_the_old_half_of_an_update_is_followed_through_a_merge(workspace, source, clause, fires):
    merge = f"MERGE INTO a USING {source} c ON a.id = c.id WHEN MATCHED {clause} THEN UPDATE SET v = c.v"
    sql = TABLES + "CREATE STREAM s ON TABLE src;\n" + task("t", merge)
    assert bool(found(workspace, sql, "stream-merge-ignores-update-pairs")) == fires


ORDERED = [
    ("stream-source-replaced", STREAM, "CREATE OR REPLACE TABLE src (id INT);"),
    ("stream-source-replaced", STREAM, "DROP TABLE src;"),
    ("stream-offset-discarded", STREAM, "CREATE OR REPLACE STREAM s ON TABLE src;"),
    ("task-changed-while-started", task("r", "SELECT 1") + "ALTER TASK r RESUME;", task("c", "SELECT 1", "AFTER r")),
    ("stage-replaced-under-dependents", "CREATE STAGE g; CREATE PIPE p AS COPY INTO a FROM @g;", "DROP STAGE g;"),
    (
        "retention-history-unavailable",
        "CREATE TABLE t (id INT) DATA_RETENTION_TIME_IN_DAYS = 0; DROP TABLE t;",
        "UNDROP TABLE t;",
    ),
]


@pytest.mark.parametrize(("rule", "first", "second"), ORDERED)
def test_order_counts_in_a_file_and_in_migrations_but_not_across_loose_files(workspace, rule, first, second):
    def check(folder, files):
        answer = workspace.write(files).json("check", "--allow-empty", folder)
        return rule in [finding["rule"] for finding in answer["findings"]]

    assert check("one", {"one/a.sql": first + "\n" + second})
    assert check("steps", {"steps/V1__first.sql": first, "steps/V2__second.sql": second})
    assert not check("loose", {"loose/a.sql": first, "loose/b.sql": second})


def test_applied_migrations_are_reported_only_for_what_still_holds(workspace):
    files = {
        "V1__stream.sql": STREAM + task("t", TAKE, "SCHEDULE = '1 DAY'"),
        "V2__again.sql": "CREATE OR REPLACE STREAM s ON TABLE src; CREATE OR REPLACE TABLE src (id INT);",
        "V3__fix.sql": "ALTER TASK t SET SCHEDULE = '24 HOURS';",
    }
    assert found(workspace, files, "stream-offset-discarded") == []
    assert found(workspace, files, "task-schedule-invalid") == []
    assert found(workspace, files, "stream-source-replaced") == ["certain"]


def test_a_dump_has_no_order_and_no_state(workspace):
    dump = (
        "create or replace schema A;\n\ncreate or replace stream S on table B.T;\n"
        "create or replace task LOAD\n\twarehouse=WH\n\tschedule='5 minute'\n\tas insert into X select * from S;\n"
        "create or replace schema B;\n\ncreate or replace TABLE T (\n\tID NUMBER(38,0)\n);\n"
    )
    assert found(workspace, dump, "stream-source-replaced") == []
    assert found(workspace, dump, "task-never-runs") == []


def test_a_resume_counts_in_any_file_or_procedure(workspace):
    graph = task("r", "SELECT 1") + task("c", "SELECT 1", "AFTER r")
    assert found(workspace, {"b.sql": graph}, "task-never-runs") == ["likely"]
    enable = "SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('r');"
    for start in ("ALTER TASK c RESUME; ALTER TASK r RESUME;", enable, procedure("start_all", enable)):
        assert found(workspace, {"a.sql": start}, "task-never-runs") == []


@pytest.mark.parametrize(
    ("block", "expected"),
    [("BEGIN IF (CURRENT_ROLE() = 'DEV') THEN {} END IF; END;", []), ("BEGIN {} END;", ["likely"]), ("{}", ["likely"])],
)
def test_a_task_that_only_a_branch_suspends_still_runs(workspace, block, expected):
    sql = task("r", "SELECT 1") + "ALTER TASK r RESUME;\n" + block.format("ALTER TASK r SUSPEND;")
    assert found(workspace, sql, "task-never-runs") == expected


@pytest.mark.parametrize(
    ("change", "parents"),
    [
        ("ALTER TASK c ADD AFTER a;", ["A"]),
        ("ALTER TASK c ADD AFTER b; ALTER TASK c REMOVE AFTER a;", ["B"]),
        ("ALTER TASK c REMOVE AFTER a; ALTER TASK c REMOVE AFTER b; ALTER TASK c ADD AFTER a;", ["A"]),
        ("CREATE OR ALTER TASK c WAREHOUSE = wh AFTER b AS SELECT 1; ALTER TASK c ADD AFTER a;", ["A", "B"]),
        ("ALTER TASK c ADD AFTER b; CREATE TASK d CLONE c; ALTER TASK d REMOVE AFTER a;", ["B"]),
    ],
)
def test_a_task_has_each_parent_that_it_was_left_with_once(workspace, change, parents):
    graph = task("a", "SELECT 1") + task("b", "SELECT 1", "AFTER a") + task("c", "SELECT 1", "AFTER a")
    tasks = workspace.write({"a.sql": graph + change}).json("plan")["tasks"]
    assert sorted(max(tasks, key=lambda entry: entry["name"])["after"]) == parents


def test_a_bad_statement_in_a_body_fails_alone(workspace):
    sql = STREAM + task("t", f"BEGIN\nINSERT INTO b SELEC 1;\n{TAKE}\nEND")
    plan = workspace.write({"a.sql": sql}).json("plan")
    assert plan["coverage"]["failed"] == 1
    assert (plan["tasks"][0]["opaque"], plan["tasks"][0]["consumes"]) == (True, ["S"])


def test_calls_that_double_at_every_level_end(workspace):
    chain = "".join(procedure(f"p{i}", f"CALL p{i + 1}(); CALL p{i + 1}();") for i in range(30))
    assert found(workspace, chain + task("t", "CALL p0()"), "task-body-unseen") == ["unknown"]


def test_a_waiver_works_inside_a_quoted_body(workspace):
    waiver = "-- dtplan: allow procedure-owner-rights-violation: it is only read in tests\n"
    assert found(workspace, procedure("p", waiver + "USE SCHEMA x;"), "procedure-owner-rights-violation") == []


@pytest.mark.parametrize(
    "command",
    [
        "check --verbose",
        "check --format json",
        "check --format sarif",
        "check --format github",
        "check --format markdown",
        "plan --verbose",
        "plan --format json",
        "graph",
        "render",
        "render --format json",
        "explain t",
        "optimize",
    ],
)
def test_no_output_repeats_a_secret(workspace, command):
    sql = (
        "CREATE STAGE g URL = 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'id' AWS_SECRET_KEY = 'hunter2a');\n"
        "CREATE STAGE h URL = 's3://b/' CREDENTIALS = (AWS_SECRET_KEY =\n'hunter2b') FILE_FORMAT = (TYPE = ORC SKIP_HEADER = 1);\n"
        "CREATE STAGE i URL = 'azure://b/c?sv=1&sig=hunter2c' ENCRYPTION = (MASTER_KEY = $$hunter2d$$);\n"
        "CREATE STAGE j CREDENTIALS = (AWS_TOKEN = 'x''hunter2e' AWS_SECRET_KEY = hunter2f) = ;\n"
        + task("t", "EXECUTE IMMEDIATE 'COPY INTO a FROM ''s3://b'' CREDENTIALS = (AZURE_SAS_TOKEN = ''hunter2g'')'")
    )
    done = workspace.write({"a.sql": sql}).run(*command.split())
    assert done.returncode in (0, 1), done.stderr
    assert "hunter2" not in done.stdout + done.stderr


def test_the_sample_has_its_one_mistake(repository):
    findings = repository.json("check", "samples/cdc")["findings"]
    assert [finding["rule"] for finding in findings if finding["severity"] != "note"] == ["stream-shared-by-consumers"]


@pytest.mark.parametrize(("hour", "zone"), [(1, "America/Chicago"), (2, "Australia/Sydney"), (1, "Australia/Sydney")])
def test_daylight_saving_is_only_advice(workspace, hour, zone):
    sql = task("t", "SELECT 1", f"SCHEDULE = 'USING CRON 0 {hour} * * * {zone}'")
    assert found(workspace, sql, "task-cron-daylight-saving") == ["likely"]


def test_a_task_that_another_project_overrides_is_not_a_second_consumer(workspace):
    stream = "CREATE STREAM raw.s ON TABLE raw.src;\n"
    consumer = task("raw.t", "INSERT INTO a SELECT * FROM raw.s")
    files = {"core/V1__all.sql": stream + consumer, "tenant/V1__own.sql": consumer}
    files |= {f"{name}/schemachange-config.yml": "config-version: 1\n" for name in ("core", "tenant")}
    assert found(workspace, files, "stream-shared-by-consumers") == []
    files["tenant/V1__own.sql"] = consumer.replace("raw.t", "raw.other")
    assert found(workspace, files, "stream-shared-by-consumers") == ["likely"]


@pytest.mark.parametrize(("schema", "errors"), [("d.s", 0), ("s", 0), ("{{ db }}.s", 0), ("other.s", 1)])
def test_a_grant_on_all_tasks_stays_in_its_database(workspace, schema, errors):
    sql = "USE ROLE r;\n" + task("d.s.p", "SELECT 1") + task("d.s.c", "SELECT 1", "AFTER d.s.p")
    sql += f"GRANT OWNERSHIP ON TASK d.s.c TO ROLE q; GRANT OWNERSHIP ON ALL TASKS IN SCHEMA {schema} TO ROLE z;"
    assert len(found(workspace, sql, "task-graph-invalid")) == errors


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("DROP TABLE IF EXISTS b", ["likely"]),
        ("CREATE OR REPLACE TABLE src (id INT)", []),
        ("ALTER TABLE b SWAP WITH src", []),
        ("DROP TABLE {{ name }}", []),
        ("CREATE OR REPLACE TABLE IDENTIFIER(:x) (id INT)", []),
    ],
)
def test_only_a_lost_source_excuses_replacing_a_stream(workspace, before, expected):
    body = f"BEGIN {before}; CREATE OR REPLACE STREAM s ON TABLE src; END"
    assert found(workspace, STREAM + task("t", body), "stream-offset-discarded") == expected


@pytest.mark.parametrize(("state", "expected"), [("RESUME", ["likely"]), ("SUSPEND", [])])
def test_a_suspended_task_stores_no_copies(workspace, state, expected):
    sql = TABLES + task("t", "INSERT OVERWRITE INTO a SELECT * FROM src") + f"ALTER TASK t {state};"
    assert found(workspace, sql, "retention-churn-multiplies-storage") == expected
