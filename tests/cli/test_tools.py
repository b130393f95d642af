"""What each deployment tool runs for a change, skips, or stops at."""

import json

import pytest
from git_support import changes, rebuilt, table

SKIPPED = ("edit-not-deployed", "warning")
NEVER_RUN = ("edit-not-deployed", "error")
STOPPED = ("deploy-stopped", "error")
DISCARDED = ("stream-offset-discarded", "error")
STALE = ("stream-source-replaced", "error")


def compare(workspace, before, change):
    """The diff's JSON. None in `change` deletes a file. It must fail exactly when it has an error."""
    for side, files in (("old", before), ("new", before | change)):
        workspace.write({f"{side}/{name}": text for name, text in files.items() if text is not None})
    result = workspace.json("diff", "old", "new")
    assert result["coverage"]["failed"] == 0
    has_error = any(severity == "error" for _, severity in found(result))
    assert workspace.run("diff", "old", "new").returncode == has_error
    return result


def found(result):
    return [(finding["rule"], finding["severity"]) for finding in result["findings"] if finding["severity"] != "note"]


def edited(workspace, files, name, old, new):
    assert old in files[name]
    return compare(workspace, files, {name: files[name].replace(old, new)})


DBT = {"dbt_project.yml": "name: p\n"}
SYNCING = {"dbt_project.yml": "name: p\nflags: {snowflake_dynamic_table_create_or_alter: true}\n"}
FULL_REFRESH = DBT | {"dtplan.toml": "[project]\nfull_refresh = true\n"}
QUERY = "select id, amount from db.raw.orders"
FILTERED = QUERY + " where amount > 0"


def model(query=QUERY, **config):
    config = {"materialized": "dynamic_table", "target_lag": "10 minutes", "snowflake_warehouse": "wh"} | config
    arguments = ", ".join(f"{key}={value!r}" for key, value in config.items())
    return {"models/a.sql": f"{{{{ config({arguments}) }}}}\n{query}\n"}


FAIL = {"on_configuration_change": "fail"}
CONTINUE = {"on_configuration_change": "continue"}
POLICY = {"row_access_policy": "db.sec.only_mine on (id)"}
DBT_CASES = {
    "query": (DBT, model(), model(FILTERED), False, [SKIPPED]),
    "comment": (DBT, model(), model("-- Why.\n" + QUERY.upper()), False, []),
    "lag": (DBT, model(), model(target_lag="1 hour"), False, []),
    "policy": (DBT, model(), model(**POLICY), False, [SKIPPED]),
    "tag": (DBT, model(), model(table_tag="t = 'x'"), False, [SKIPPED]),
    "iceberg": (DBT, model(), model(table_format="iceberg", external_volume="V"), False, [SKIPPED]),
    "to auto": (DBT, model(refresh_mode="FULL"), model(), False, [SKIPPED]),
    "from full": (DBT, model(refresh_mode="FULL"), model(refresh_mode="INCREMENTAL"), True, []),
    "transient removed": (DBT, model(transient=True), model(), False, [SKIPPED]),
    "transient false": (DBT, model(transient=True), model(transient=False), True, []),
    "initialize": (DBT, model(), model(initialize="ON_SCHEDULE", copy_grants=True), False, []),
    "fail": (DBT, model(**FAIL), model(target_lag="1 hour", **FAIL), False, [STOPPED]),
    "fail, clustering": (DBT, model(**FAIL), model(cluster_by=["id"], **FAIL), False, [STOPPED]),
    "fail, query": (DBT, model(**FAIL), model(FILTERED, **FAIL), False, [SKIPPED]),
    "continue": (DBT, model(**CONTINUE), model(transient=True, **CONTINUE), False, [SKIPPED]),
    "full refresh": (FULL_REFRESH, model(), model(FILTERED), True, []),
    "full refresh, fail": (FULL_REFRESH, model(**FAIL), model(target_lag="1 hour", **FAIL), True, []),
    "full refresh, no edit": (FULL_REFRESH, model(), model(), False, []),
    "model refuses": (FULL_REFRESH, model(full_refresh=False), model(FILTERED, full_refresh=False), False, [SKIPPED]),
    "model asks": (DBT, model(full_refresh=True), model(FILTERED, full_refresh=True), True, []),
    "flag": (SYNCING, model(), model(FILTERED), True, []),
    "flag, layout": (SYNCING, model(), model(QUERY.replace(" from", "\nfrom")), True, []),
    "flag, lag": (SYNCING, model(), model(target_lag="1 hour"), False, []),
    "flag, fail": (SYNCING, model(**FAIL), model(FILTERED, **FAIL), True, []),
    "flag, continue": (SYNCING, model(**CONTINUE), model(FILTERED, target_lag="1 hour", **CONTINUE), False, [SKIPPED]),
    "flag, policy": (SYNCING, model(), model(**POLICY), False, [SKIPPED]),
}


@pytest.mark.parametrize(("project", "old", "new", "rebuilds", "findings"), DBT_CASES.values(), ids=DBT_CASES)
def test_dbt_dynamic_table(workspace, project, old, new, rebuilds, findings):
    result = compare(workspace, project | old, new)
    assert (bool(rebuilt(result)), found(result)) == (rebuilds, findings)


def test_create_or_alter_from_dbt_cannot_reorder_columns(workspace):
    files = SYNCING | model()
    result = edited(workspace, files, "models/a.sql", "id, amount", "amount, id")
    assert [rule for rule, _ in found(result)] == ["alteration-refused"]


@pytest.mark.parametrize(
    ("on_change", "columns", "findings"),
    [
        ("ignore", "id, amount, note", [SKIPPED]),
        ("ignore", "id", [STOPPED]),
        ("ignore", "amount, id", []),
        ("fail", "id, amount, note", [STOPPED]),
        ("fail", "*", []),
        ("sync_all_columns", "id", []),
    ],
)
def test_dbt_incremental_model(workspace, on_change, columns, findings):
    files = DBT | model(materialized="incremental", on_schema_change=on_change)
    assert found(edited(workspace, files, "models/a.sql", "id, amount", columns)) == findings


CONTRACT = """models:
  - name: a
    config: {contract: {enforced: true}}
    columns:
      - {name: id, data_type: int}
      - {name: at, data_type: timestamp}
"""
AT = "placed::timestamp_ltz as at"


@pytest.mark.parametrize("materialized", ["table", "view", "incremental", "dynamic_table"])
@pytest.mark.parametrize(
    ("columns", "breach"),
    [
        (f"id, {AT}", None),
        (f"{AT}, 1.5::number(9, 2) as ID", None),
        ("null as id, at", None),
        ("*", None),
        ("id, {{ var('more') }}", None),
        ("id", "does not give the column AT"),
        (f"id, {AT}, note", "NOTE is not in the contract"),
        (f"*, {AT}, 1 as n", "N is not in the contract"),
        (f'id as "id", {AT}', '"id" is not in the contract'),
        (f"id::float as id, {AT}", "is FLOAT, and the contract says int"),
        ("id, placed::date as at", "is DATE, and the contract says timestamp"),
    ],
)
def test_a_contract_is_checked_as_dbt_checks_it(workspace, materialized, columns, breach):
    workspace.write(
        DBT | model(f"select {columns} from db.raw.o", materialized=materialized) | {"models/a.yml": CONTRACT}
    )
    errors = [each for each in workspace.json("check", "--allow-empty")["findings"] if each["severity"] == "error"]
    is_broken = bool(breach) and materialized != "dynamic_table"
    assert [(error["rule"], breach in error["message"]) for error in errors] == [("contract-broken", True)] * is_broken


def test_a_change_upstream_breaks_a_contract(workspace):
    files = DBT | model("select * from {{ ref('up') }}", materialized="table") | {"models/a.yml": CONTRACT}
    files["models/up.sql"] = "select id, at from db.raw.o"
    assert found(edited(workspace, files, "models/up.sql", "id,", "id, note,")) == [("contract-broken", "error")]


PLACE = 'database = "DB"\n  schema = "S"'
TERRAFORM = {
    "main.tf": f"""resource "snowflake_table" "t" {{
  {PLACE}
  name = "T"
  change_tracking = true
  column {{
    name = "ID"
    type = "NUMBER"
  }}
}}
resource "snowflake_view" "v" {{
  {PLACE}
  name = "V"
  is_secure = false
  statement = "select id from db.s.t"
}}
resource "snowflake_dynamic_table" "a" {{
  {PLACE}
  name = "A"
  warehouse = "WH"
  target_lag {{
    maximum_duration = "10 minutes"
  }}
  query = <<-SQL
    select id from db.s.o where status = 'paid'
  SQL
}}
resource "snowflake_stream_on_view" "s" {{
  {PLACE}
  name = "ST"
  view = snowflake_view.v.fully_qualified_name
  append_only = "false"
}}
resource "snowflake_task" "k" {{
  {PLACE}
  name = "K"
  started = true
  warehouse = "WH"
  when = "SYSTEM$STREAM_HAS_DATA('DB.S.ST')"
  sql_statement = "insert into DB.S.OUT select id from DB.S.ST"
}}
"""
}


@pytest.mark.parametrize(
    ("old", "new", "rebuilds", "findings"),
    [
        ("    select id", "    -- paid orders only\n    select id", True, []),
        ("    select id from", "    SELECT id\n      FROM", False, []),
        ("  query =", "  # Why.\n  query =", False, []),
        ("'paid'", "'PAID'", False, [SKIPPED]),
        ("'paid'", "'open'", True, []),
        ("10 minutes", "1 hour", False, []),
        ('name = "A"', 'name = "A"\n  initialize = "ON_SCHEDULE"', True, []),
        ('append_only = "false"', 'append_only = "true"', False, [DISCARDED]),
        ('append_only = "false"', 'show_initial_rows = "true"', False, []),
        ('append_only = "false"', 'copy_grants = true\n  comment = "x"', False, []),
        ("is_secure = false", "is_secure = true", False, []),
        ('"select id from db.s.t"', '"SELECT id  FROM db.s.t"', False, []),
        ('"select id from db.s.t"', '"select id from db.s.t -- all"', False, [STALE]),
        ("change_tracking = true", "change_tracking = true\n  data_retention_time_in_days = 1", False, []),
    ],
)
def test_terraform(workspace, old, new, rebuilds, findings):
    result = edited(workspace, TERRAFORM, "main.tf", old, new)
    assert (bool(rebuilt(result)), found(result)) == (rebuilds, findings)


@pytest.mark.parametrize(("address", "is_dropped"), [("t", False), ("other", True)])
def test_terraform_renames_a_table_that_keeps_its_address(workspace, address, is_dropped):
    text = TERRAFORM["main.tf"].replace('name = "T"', 'name = "U"').replace('"t" {', f'"{address}" {{')
    result = workspace.write({"old/main.tf": TERRAFORM["main.tf"], "new/main.tf": text}).json("diff", "old", "new")
    assert (STALE in found(result)) == is_dropped
    assert any("renamed to `DB.S.U`" in finding["message"] for finding in result["findings"]) != is_dropped


DYNAMIC, TABLE, STREAM = "DB/S/dynamic_table/A.yaml", "DB/S/table/T.yaml", "DB/S/stream/ST.yaml"
SNOWDDL = {
    DYNAMIC: "target_lag: 10 minutes\nwarehouse: wh\nrefresh_mode: INCREMENTAL\ntext: |-\n  select id from db.s.t\n",
    TABLE: "change_tracking: true\ncolumns:\n  id: NUMBER(9,0)\n  note: VARCHAR(20)\n",
    STREAM: "object_type: table\nobject_name: T\n",
    "DB/S/task/K.yaml": "body: insert into DB.S.OUT select id from DB.S.ST\n"
    "when: SYSTEM$STREAM_HAS_DATA('DB.S.ST')\nwarehouse: wh\n",
}


@pytest.mark.parametrize(
    ("name", "old", "new", "rebuilds", "findings"),
    [
        (DYNAMIC, "select id from", "SELECT id\n  FROM", True, []),
        (DYNAMIC, "  select", "  -- Why.\n  select", True, []),
        (DYNAMIC, "db.s.t\n", "db.s.t;\n# Why.\n", False, []),
        (DYNAMIC, "\n", "\r\n", False, []),
        (DYNAMIC, "text:", "initialize: ON_SCHEDULE\ntext:", False, []),
        (DYNAMIC, "INCREMENTAL", "AUTO", False, [SKIPPED]),
        (DYNAMIC, "text:", "is_transient: true\ntext:", True, []),
        (DYNAMIC, "10 minutes", "1 hour", False, []),
        (STREAM, "T\n", "T\nappend_only: true\n", False, [DISCARDED]),
        (STREAM, "T\n", "T\nappend_only: false\nshow_initial_rows: true\n", False, []),
        (TABLE, "(20)", "(40)\n  more: DATE", False, []),
        (TABLE, "(9,0)", "(12,0)", False, []),
        (TABLE, "(20)", "(10)", True, [STALE]),
        (TABLE, "(9,0)", "(9,2)", True, [STALE]),
        (TABLE, "  note", "  more: DATE\n  note", True, [STALE]),
        (TABLE, "VARCHAR(20)", "{type: VARCHAR(20), default: \"'x'\"}", True, [STALE]),
    ],
)
def test_snowddl(workspace, name, old, new, rebuilds, findings):
    result = edited(workspace, SNOWDDL, name, old, new)
    assert (bool(rebuilt(result)), found(result)) == (rebuilds, findings)


@pytest.mark.parametrize("sandbox", [False, True])
def test_snowddl_drops_nothing_in_a_sandbox(workspace, sandbox):
    files = SNOWDDL | {DYNAMIC: None, "DB/params.yaml": f"is_sandbox: {str(sandbox).lower()}\n"}
    assert (STALE in found(compare(workspace, files, {TABLE: None}))) != sandbox


MANAGED = "kind MANAGED, physical_properties (warehouse = wh, target_lag = '10 minutes', refresh_mode = FULL)"
SQLMESH = {
    "config.yaml": "model_defaults:\n  dialect: snowflake\n",
    "models/base.sql": "MODEL (name s.base, kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id));\nSELECT id FROM raw.t",
    "models/mid.sql": "MODEL (name s.mid, kind FULL, owner ann);\nSELECT id FROM s.base",
    "models/a.sql": f"MODEL (name s.a, {MANAGED});\nSELECT id FROM s.mid",
    "models/b.sql": f"MODEL (name s.b, {MANAGED});\nSELECT id FROM s.a",
    "models/apart.sql": f"MODEL (name s.apart, {MANAGED});\nSELECT id FROM raw.base",
}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("b", "10 minutes", "1 hour", {"B"}),
        ("a", "= wh", "= other", {"A", "B"}),
        ("a", "SELECT id FROM", "-- Why.\nselect id\nfrom", set()),
        ("a", "name s.a,", "name s.a, stamp '2',", {"A", "B"}),
        ("base", "raw.t", "raw.t WHERE id > 0", {"A", "B"}),
        ("base", "id));\nSELECT id FROM raw.t", "id, forward_only true));\nSELECT id FROM raw.u", set()),
        ("base", "unique_key id", "unique_key id, batch_size 3", set()),
        ("mid", "ann", "bob", set()),
    ],
)
def test_sqlmesh(workspace, name, old, new, expected):
    result = edited(workspace, SQLMESH, f"models/{name}.sql", old, new)
    assert (rebuilt(result), found(result)) == (expected, [])


def flyway(settings=""):
    return {"flyway.toml": f"[flyway]\n{settings}\n"}


def schemachange(settings=""):
    return {"schemachange-config.yml": f"config-version: 1\n{settings}\n"}


def creating(name):
    return f"CREATE TABLE db.s.{name} (id INT);\n"


APPLIED = {"m/V1__a.sql": creating("a"), "m/V3__c.sql": creating("c"), "m/R__r.sql": "SELECT 1;\n"}
NEW = creating("n")
LATE = {"m/V2__n.sql": NEW}
COMMENTED = {"m/V1__a.sql": "-- Why.\n" + creating("a")}
RENAMED = {"m/V1__a.sql": None, "m/V1__first.sql": creating("a")}
WARNED = ("migration-edited", "warning")
DUPLICATE = ("duplicate-migration", "error")
LOCATED = flyway("locations = ['filesystem:m']")
MIGRATION_CASES = {
    "late": ({}, LATE, [NEVER_RUN]),
    "late in another folder": ({}, {"m/x/V2__n.sql": NEW}, [SKIPPED]),
    "late, by our setting": ({"dtplan.toml": "[project]\nout_of_order = true\n"}, LATE, []),
    "one underscore": ({}, {"m/V4_n.sql": NEW}, [NEVER_RUN]),
    "any case": ({}, {"m/v4__n.sql": NEW}, []),
    "a view's file": ({}, {"m/v_orders.sql": NEW}, []),
    "perhaps one version": ({}, {"m/V3.0__n.sql": NEW}, [("duplicate-migration", "warning")]),
    "flyway late": (flyway(), LATE, [STOPPED]),
    "flyway late, allowed": (flyway("outOfOrder = true"), LATE, []),
    "flyway late, by environment": (flyway("[environments.default.flyway]\noutOfOrder = true"), LATE, []),
    "flyway late, conf": ({"flyway.conf": "flyway.outOfOrder = TRUE\r\n"}, LATE, []),
    "flyway late, not known": (flyway("outOfOrder = '${DTPLAN_TEST_UNSET}'"), LATE, []),
    "flyway late, ignored": (flyway("ignoreMigrationPatterns = ['*:future', '*:ignored']"), LATE, [NEVER_RUN]),
    "flyway comment": (flyway(), COMMENTED, [STOPPED]),
    "flyway comment, unvalidated": (flyway("validateOnMigrate = false"), COMMENTED, []),
    "flyway line ends": (flyway(), {"m/V1__a.sql": "\r\n" + creating("a") + "\r\n"}, []),
    "flyway renamed": (flyway(), RENAMED, [STOPPED]),
    "flyway respelt": (flyway(), {"m/V1__a.sql": None, "m/x/V01.0__a.sql": creating("a")}, []),
    "flyway removed": (flyway(), {"m/V1__a.sql": None}, [STOPPED]),
    "flyway removed, ignored": (flyway("ignoreMigrationPatterns = ['*:missing']"), {"m/V1__a.sql": None}, [WARNED]),
    "flyway newest removed": (flyway(), {"m/V3__c.sql": None}, [WARNED]),
    "flyway repeatable removed": (flyway(), {"m/R__r.sql": None}, [STOPPED]),
    "flyway baseline": (flyway(), {"m/B3__all.sql": creating("a") + creating("c")}, []),
    "flyway lower case": (flyway(), {"m/v4__n.sql": NEW}, [NEVER_RUN]),
    "flyway always": (flyway(), {"m/A__n.sql": NEW}, [NEVER_RUN]),
    "flyway suffix": (flyway(), {"m/V4__n.txt": NEW}, [NEVER_RUN]),
    "flyway others": (
        flyway(),
        {f"m/{name}": NEW for name in ("U3__c.sql", "beforeMigrate.sql", "V3__c.sql.conf")},
        [],
    ),
    "flyway stray": (flyway(), {"m/notes.sql": NEW}, []),
    "flyway stray, validated": (flyway("validateMigrationNaming = true"), {"m/notes.sql": NEW}, [STOPPED]),
    "flyway old slip": (flyway() | {"m/v2__x.sql": creating("x")}, {"m/V4__n.SQL": NEW}, []),
    "flyway slip mended": (flyway() | {"m/v4__n.sql": NEW}, {"m/v4__n.sql": None, "m/V4__n.sql": NEW}, []),
    "flyway outside": (LOCATED, {"V4__n.sql": NEW}, [NEVER_RUN]),
    "flyway another environment": (LOCATED | {"dev/V1__x.sql": creating("x")}, {"dev/V4__n.sql": NEW}, []),
    "flyway unknown location": (flyway("locations = ['filesystem:/flyway/sql']"), {"V4__n.sql": NEW}, []),
    "flyway one version": (flyway(), {"m/V3.0__n.sql": NEW}, [DUPLICATE]),
    "flyway new project": (flyway(), {"b/flyway.toml": "", "b/V1__a.sql": NEW}, []),
    "schemachange late": (schemachange(), LATE, [NEVER_RUN]),
    "schemachange late, allowed": (schemachange("out-of-order: true"), LATE, []),
    "schemachange late, raising": (schemachange("raise-exception-on-ignored-versioned-script: true"), LATE, [STOPPED]),
    "schemachange comment": (schemachange(), COMMENTED, []),
    "schemachange renamed": (schemachange(), RENAMED, []),
    "schemachange version reused": (schemachange(), {"m/V3__c.sql": None, "m/V3__n.sql": NEW}, [NEVER_RUN]),
    "schemachange lower case": (schemachange(), {"m/v4__n.sql": NEW}, []),
    "schemachange two versions": (schemachange(), {"m/V3.0__n.sql": NEW}, []),
    "schemachange one underscore": (schemachange(), {"m/V4_n.sql": NEW}, [STOPPED]),
    "schemachange prefix": (schemachange(), {"m/M4__n.sql": NEW}, [NEVER_RUN]),
    "schemachange outside": (schemachange("root-folder: m"), {"x/V4__n.sql": NEW}, [NEVER_RUN]),
    "schemachange more roots": (
        schemachange("root-folder: m") | {"x/V2__x.sql": creating("x")},
        {"x/V2.1__n.sql": NEW},
        [SKIPPED],
    ),
    "schemachange more roots, in order": (
        schemachange("root-folder: m") | {"x/V2__x.sql": creating("x")},
        {"y/V4__n.sql": NEW},
        [],
    ),
    "schemachange duplicate": (schemachange(), {"m/x/V3__n.sql": NEW}, [DUPLICATE]),
    "schemachange second history": (schemachange(), {"x/V1__n.sql": NEW}, [("duplicate-migration", "warning")]),
}


@pytest.mark.parametrize(("project", "change", "findings"), MIGRATION_CASES.values(), ids=MIGRATION_CASES)
def test_migrations(workspace, project, change, findings):
    assert found(compare(workspace, APPLIED | project, change)) == findings


HOURLY = table("db.s.a", "SELECT id FROM db.s.t")
FAST = HOURLY.replace("1 hour", "1 minute")


@pytest.mark.parametrize(
    "files",
    [
        flyway("locations = ['filesystem:prod']") | {"prod/V1__a.sql": HOURLY, "zdev/V1__a.sql": FAST},
        {"flyway.conf": "flyway.locations=filesystem:a,\\\r\n  filesystem:b\r\n", "a/V1__a.sql": FAST}
        | {"b/V2__a.sql": HOURLY, "c/V3__a.sql": FAST},
        flyway("sqlMigrationPrefix = 'M'") | {"M1__a.sql": HOURLY, "V2__a.sql": FAST},
        flyway("sqlMigrationPrefix = ''\nsqlMigrationSeparator = '-'\nsqlMigrationSuffixes = ['.sql', '.ddl']")
        | {"9-a.sql": FAST, "10-a.ddl": HOURLY},
        flyway() | {"V1__a.sql": HOURLY, "v2__a.sql": FAST},
        schemachange("root-folder: prod") | {"prod/V1__a.sql": HOURLY, "zdev/V1__a.sql": FAST},
        schemachange("root-folder: raw") | {"raw/V1__a.sql": FAST, "marts/V2__a.sql": HOURLY},
        schemachange() | {"V1__a.sql": HOURLY, "V1.0__b.sql": creating("b")},
    ],
)
def test_check_reads_the_files_that_the_tool_runs(workspace, files):
    assert workspace.write(files).tables()["A"]["target_lag"] == "1 hour"
    assert found(workspace.json("check")) == []


def test_a_timestamp_makes_a_repeatable_run_every_time(workspace):
    assert rebuilt(compare(workspace, flyway() | {"R__a.sql": "-- ${flyway:timestamp}\n" + HOURLY}, {})) == {"A"}


@pytest.mark.parametrize("output", ["text", "json", "markdown", "sarif"])
@pytest.mark.parametrize(("project", "own"), [({}, ""), (schemachange(), "schemachange"), (flyway(), "flyway")])
def test_advice_and_links_are_those_of_the_users_tool(workspace, project, own, output):
    compare(workspace, APPLIED | project, LATE | {"m/V1__a.sql": NEW})
    text = workspace.run("diff", "old", "new", "--format", output).stdout.lower()
    assert "v2" in text
    assert {tool for tool in ("dbt", "refresh`", "flyway", "schemachange") if tool in text} == {own} - {""}
    assert not own or output not in ("text", "sarif") or f"/{own}" in text


GRANT = "GRANT SELECT ON DYNAMIC TABLE db.s.a TO ROLE analyst;\n"
REVOKE = "REVOKE SELECT ON DYNAMIC TABLE db.s.a FROM ROLE analyst;\n"
FUTURE = "GRANT SELECT ON FUTURE DYNAMIC TABLES IN SCHEMA db.s TO ROLE analyst;\n"


@pytest.mark.parametrize(
    ("applied", "more", "findings"),
    [
        (GRANT, "", [("grants-lost", "error")]),
        (GRANT, GRANT, []),
        (GRANT, GRANT.replace("analyst", "clerk"), [("grants-lost", "warning")]),
        (GRANT, GRANT.replace("SELECT", "MONITOR"), [("grants-lost", "warning")]),
        (GRANT, GRANT.replace("SELECT", "monitor, select"), []),
        (GRANT, GRANT.replace("SELECT", "ALL PRIVILEGES"), []),
        (GRANT, GRANT.replace("SELECT", "{{ privileges }}"), []),
        (GRANT, GRANT.replace("SELECT", "-- read, and watch\nSELECT, MONITOR"), []),
        (GRANT, GRANT.replace("SELECT", "OWNERSHIP"), []),
        (GRANT.replace("SELECT", "ALL"), GRANT, []),
        (GRANT + REVOKE, "", []),
        (GRANT, REVOKE.replace("SELECT", "ALL"), []),
        (REVOKE + GRANT, "", [("grants-lost", "error")]),
        (GRANT + REVOKE.replace("SELECT", "MONITOR"), "", [("grants-lost", "error")]),
        (GRANT + REVOKE.replace("SELECT", "GRANT OPTION FOR SELECT"), "", [("grants-lost", "error")]),
        (GRANT + FUTURE, "", []),
        (
            GRANT + FUTURE + FUTURE.replace("GRANT", "REVOKE").replace(" TO ", " FROM "),
            "",
            [("grants-lost", "warning")],
        ),
    ],
)
def test_a_grant_that_no_migration_gives_again(workspace, applied, more, findings):
    result = compare(workspace, {"V1__a.sql": HOURLY + applied}, {"V2__a.sql": HOURLY + more})
    assert found(result) == findings


STREAMED = "CREATE OR REPLACE TABLE t (id INT);\nCREATE OR REPLACE STREAM s ON TABLE t;\n"


@pytest.mark.parametrize(
    ("name", "change", "findings"),
    [
        ("all.sql", {"all.sql": "-- Why.\n" + STREAMED.lower()}, []),
        ("R__all.sql", {"R__all.sql": "-- Why.\n" + STREAMED}, [DISCARDED]),
        ("V1__all.sql", {"V2__s.sql": "DROP STREAM s;\nCREATE STREAM s ON TABLE t;"}, [DISCARDED]),
        ("V1__all.sql", {"V2__s.sql": "CREATE STREAM IF NOT EXISTS s ON TABLE t;"}, []),
        ("V1__all.sql", {"V2__all.sql": STREAMED}, []),
    ],
)
def test_a_stream_is_replaced_only_if_its_statement_runs(workspace, name, change, findings):
    result = compare(workspace, {name: STREAMED}, change)
    assert [each for each in found(result) if each[1] == "error"] == findings


def test_an_edit_that_dbt_ignores_says_so(workspace):
    result = compare(workspace, DBT | model(), model(**POLICY))
    assert "only with --full-refresh" in changes(result)["A"]["cause"]


def test_sarif_keeps_the_gravest_results_that_code_scanning_takes(workspace):
    streams = "".join(f"CREATE STREAM s{i} ON TABLE t;\n" for i in range(25_002))
    workspace.write({"a.sql": streams, "z.sql": table("z", "SELECT nothing FROM (SELECT n FROM t)")})
    [run] = json.loads(workspace.run("check", "--format", "sarif").stdout)["runs"]
    assert len(run["results"]) == 25_000
    assert run["results"][-1]["ruleId"] == "unknown-column"
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}) == 25_000
    [notice] = run["invocations"][0]["toolExecutionNotifications"]
    assert notice["message"]["text"].startswith("3 findings left out")
