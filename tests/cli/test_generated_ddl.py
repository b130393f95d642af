"""No script that dtplan prints loses anything, names one environment, or adds an error."""

import pytest

CHURN = "[sources.ORDERS]\nrows=5e9\nbytes=2e12\nrows_changed_per_day=5e8\n"
APPENDS = "[sources.ORDERS]\nrows=1e9\nappend_only=true\n"
TABLES = "CREATE TABLE src (id int, v string, ts timestamp);\nCREATE TABLE tgt (id int, v string, ts timestamp);\n"
OVERWRITE = "INSERT OVERWRITE INTO tgt SELECT id, v, ts FROM src"
MERGE = (
    "MERGE INTO tgt t USING src s ON t.id=s.id WHEN MATCHED THEN UPDATE SET v=s.v, ts=s.ts "
    "WHEN NOT MATCHED THEN INSERT (id,v,ts) VALUES (s.id,s.v,s.ts)"
)
JOINS = "SELECT a.id FROM animals a JOIN pens p ON p.id = a.pen_id JOIN keepers k ON k.id = p.keeper_id"
PLACEHOLDERS = ["{{ env }}", "{{env}}", "<% env %>", "&{env}"]


def code(sql):
    return "\n".join(line for line in sql.splitlines() if not line.startswith("--"))


def dynamic(name="hist", options="", verb="CREATE", query="SELECT id, d, amt FROM orders", on="wh"):
    return f"{verb} DYNAMIC TABLE {name} TARGET_LAG='5 minutes' WAREHOUSE={on} {options} AS\n{query};\n"


def savings(workspace, sql, *arguments, toml=CHURN):
    """The script, which `check` must accept beside the project."""
    script = workspace.write({"a.sql": sql, "dtplan.toml": toml}).run("optimize", "--format", "sql", *arguments).stdout
    checked = workspace.write({"z.sql": script}).run("check", *arguments)
    assert checked.returncode == 0, checked.stdout
    (workspace.folder / "z.sql").unlink()
    return script


def test_optimize_replaces_no_table_with_frozen_rows_or_a_long_retention(workspace):
    sql = "USE SCHEMA shop.marts;\n" + dynamic(options="FROZEN WHERE (d < '2025-01-01')", verb="CREATE OR ALTER")
    sql += "GRANT SELECT ON DYNAMIC TABLE hist TO ROLE analyst;\nCREATE STREAM changes ON DYNAMIC TABLE hist;\n"
    script = savings(workspace, sql + dynamic("kept", "DATA_RETENTION_TIME_IN_DAYS=30"))
    assert "TRANSIENT" not in code(script)
    assert "hist" not in code(script).lower()
    assert "frozen rows" in script


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("CREATE STREAM s ON DYNAMIC TABLE hist;", "offset"),
        ("ALTER DYNAMIC TABLE hist SET FROZEN WHERE (d < '2025-01-01');", "frozen rows"),
        ("GRANT OWNERSHIP ON DYNAMIC TABLE hist TO ROLE other;", "owner"),
        ("GRANT OWNERSHIP ON ALL DYNAMIC TABLES IN SCHEMA s TO ROLE other;", "owner"),
        ("COMMENT ON COLUMN hist.id IS 'key';", "would be lost"),
        ("CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN ALTER TABLE hist SET TAG t = 'x'; END $$;", "would be lost"),
    ],
)
def test_optimize_says_what_a_replacement_would_lose(workspace, more, reason):
    assert "CREATE" not in code(savings(workspace, dynamic() + more))
    assert reason in " ".join(workspace.json("optimize")["declined"])
    assert "Not offered" in workspace.run("optimize").stdout


@pytest.mark.parametrize("change", ["SUSPEND RECLUSTER", "SET TAG t = 'x'", "ADD ROW ACCESS POLICY p ON (id)"])
def test_optimize_undoes_no_later_alter(workspace, change):
    script = savings(workspace, dynamic() + f"ALTER DYNAMIC TABLE hist {change};")
    assert "CREATE" not in code(script)
    assert "define HIST with" in script


def test_a_replacement_keeps_the_users_text_grants_and_context(workspace):
    options = "CLUSTER BY (id) COMMENT = 'x' WITH TAG (t = 'v')"
    script = savings(workspace, "USE ROLE etl;\nUSE SCHEMA d.s;\n" + dynamic("IF NOT EXISTS hist", options))
    assert "USE ROLE ETL;\nUSE DATABASE D;\nUSE SCHEMA S;\nCREATE OR REPLACE TRANSIENT DYNAMIC TABLE hist " in script
    assert f"{options} COPY GRANTS AS" in script
    for change in workspace.json("optimize")["changes"]:
        assert f"Catch: {change['catch']}" in script


def test_create_or_alter_stays(workspace):
    script = code(savings(workspace, dynamic(options="REFRESH_MODE = FULL", verb="CREATE OR ALTER"), toml=APPENDS))
    assert dynamic(options="REFRESH_MODE = ADAPTIVE", verb="CREATE OR ALTER").strip() in script


def test_one_files_role_does_not_replace_anothers_table(workspace):
    workspace.write({"b.sql": dynamic("lower", query="SELECT id, d, amt FROM hist")})
    script = savings(workspace, "USE ROLE etl;\n" + dynamic())
    assert "TABLE hist" in code(script)
    assert "TABLE lower" not in code(script)


@pytest.mark.parametrize("arguments", [(), ("--var", "env=prod")])
@pytest.mark.parametrize("env", PLACEHOLDERS)
def test_optimize_keeps_placeholders(workspace, env, arguments):
    sql = f"USE SCHEMA {env}_db.marts;\n" + dynamic(query=f"SELECT id FROM {env}_db.raw.orders", on=f"{env}_wh")
    toml = CHURN + 'loads_every = "1 minute"\n[tables.hist]\nneeded_lag = "1 day"\n'
    script = savings(workspace, sql, *arguments, toml=toml)
    assert f"ALTER DYNAMIC TABLE {env}_db.MARTS.HIST SET TARGET_LAG" in script
    assert f"ALTER WAREHOUSE {env}_wh SET" in script
    assert "prod" not in code(script).lower()


def test_a_name_cannot_break_out_of_a_comment(workspace):
    frozen = dynamic("IDENTIFIER('\"a\\nDROP TABLE b;\"')", "FROZEN WHERE (d < '2025-01-01')")
    script = savings(workspace, frozen)
    assert "DROP TABLE b" in script
    assert "DROP TABLE b" not in code(script)


def test_a_change_that_adds_an_error_is_left_out(workspace):
    script = savings(workspace.write({"b.sql": "CREATE TABLE backup CLONE hist;"}), dynamic())
    assert "TRANSIENT" not in code(script)
    assert "it would add an error" in script


def explain(workspace, sql, body, *arguments, on="w", when=""):
    task = f"CREATE TASK k WAREHOUSE={on} SCHEDULE='10 minutes' {when} AS\n{body};\nALTER TASK k RESUME;\n"
    return workspace.write({"a.sql": sql + task}).json("explain", "task:k", *arguments)


def test_a_conversion_carries_policies_clustering_comments_and_grants(workspace):
    sql = "USE DATABASE db; USE SCHEMA s;\nCREATE TABLE src (id int, v string, ts timestamp, op string);\n"
    sql += "CREATE TRANSIENT TABLE tgt (id int NOT NULL, v string WITH MASKING POLICY mp, ts timestamp) "
    sql += "CLUSTER BY (id) WITH ROW ACCESS POLICY rap ON (id) COMMENT='c';\nGRANT SELECT ON tgt TO ROLE a;\n"
    offer = explain(workspace, sql + "GRANT SELECT ON other.tgt TO ROLE b;\n", OVERWRITE)["conversion"]
    assert code(offer["sql"]) == (
        "USE DATABASE DB;\nUSE SCHEMA S;\n"
        "CREATE TRANSIENT DYNAMIC TABLE DB.S.TGT (id int, v string WITH MASKING POLICY mp, ts timestamp)\n"
        "  TARGET_LAG = '10 minutes' WAREHOUSE = W REFRESH_MODE = ADAPTIVE\n"
        "  CLUSTER BY (id)\n  WITH ROW ACCESS POLICY rap ON (id)\n  COMMENT='c' AS\nSELECT id, v, ts FROM src;\n"
        "GRANT SELECT ON DYNAMIC TABLE DB.S.TGT TO ROLE a;"
    )
    assert all(f"-- {difference}\n" in offer["sql"] for difference in offer["differences"])
    assert workspace.write({"a.sql": offer["sql"]}).run("check").returncode == 0


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("ALTER TABLE tgt MODIFY COLUMN v SET MASKING POLICY mp;", "would lose"),
        ("ALTER TABLE tgt CLUSTER BY (id);", "would lose"),
        ("COMMENT ON TABLE tgt IS 'x';", "would lose"),
        ("GRANT OWNERSHIP ON TABLE tgt TO ROLE r;", "would lose"),
        ("GRANT SELECT ON FUTURE TABLES IN SCHEMA s TO ROLE r;", "would lose"),
        ("GRANT SELECT ON tgt TO ROLE r; REVOKE SELECT ON tgt FROM ROLE r;", "would lose"),
        ("CREATE STREAM c ON TABLE tgt;", "offset"),
        ("CREATE VIEW w AS SELECT id FROM tgt; CREATE STREAM c ON VIEW w;", "offset"),
        ("ALTER TABLE old SET TAG t = 'x'; ALTER TABLE old SWAP WITH tgt;", "earlier name"),
        ("USE ROLE other;", "different roles"),
        (dynamic(query="SELECT id FROM tgt"), "would then reject `HIST`"),
    ],
)
def test_no_conversion_loses_what_was_added_later(workspace, more, reason):
    assert reason in explain(workspace, TABLES + more + "\n", OVERWRITE)["stays_a_task_because"]


@pytest.mark.parametrize(
    "files",
    [
        {"b.sql": "CREATE TASK tr WAREHOUSE=w AFTER k AS TRUNCATE TABLE src;"},
        {"b.sql": "CREATE TASK tr WAREHOUSE=w AFTER k AS CREATE OR REPLACE TABLE src AS SELECT * FROM raw;"},
        {"b.sql": "CREATE TASK tr WAREHOUSE=w AFTER k AS ALTER TABLE fresh SWAP WITH src;"},
        {"b.sql": "CREATE TASK tr WAREHOUSE=w AFTER k AS ALTER TABLE src RENAME TO old;"},
        {"b.sql": "CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN INSERT INTO src VALUES (1); DELETE FROM src; END $$;"},
        {"b.sql": "CREATE PROCEDURE p() RETURNS INT LANGUAGE JAVASCRIPT AS $$ run('TRUNCATE ' + 'src') $$;"},
        {"b.sql": "DELETE FROM src WHERE ts < '2020-01-01';"},
        {"b.sql": "INSERT OVERWRITE INTO src SELECT * FROM raw;"},
        {"b.sql": "MERGE INTO src USING gone ON src.id = gone.id WHEN MATCHED THEN DELETE;"},
        {"b.sql": "CREATE OR REPLACE TABLE src AS SELECT * FROM raw;"},
        {"b.sql": "DROP TABLE src;"},
        {"b.sql": "ALTER TABLE fresh SWAP WITH src;"},
        {"b.sql": "ALTER TABLE src RENAME TO old;"},
    ],
)
def test_a_task_whose_source_is_cleared_stays(workspace, files):
    assert explain(workspace, TABLES, MERGE)["conversion"]
    assert "rows out of `SRC`" in explain(workspace.write(files), TABLES, MERGE)["stays_a_task_because"]
    assert explain(workspace, TABLES, OVERWRITE)["conversion"]


def test_a_source_behind_a_view_and_rows_from_elsewhere_count(workspace):
    view = TABLES + "CREATE VIEW v AS SELECT * FROM src;\nTRUNCATE src;\n"
    assert "would lose them" in explain(workspace, view, MERGE.replace("src", "v"))["stays_a_task_because"]
    seeded = TABLES + "INSERT INTO tgt SELECT * FROM archive;\n"
    assert "would be lost" in explain(workspace, seeded, MERGE)["stays_a_task_because"]


@pytest.mark.parametrize("arguments", [(), ("--var", "env=prod")])
@pytest.mark.parametrize("env", PLACEHOLDERS)
def test_a_conversion_keeps_placeholders(workspace, env, arguments):
    sql = f"USE SCHEMA {env}_db.s;\n{TABLES}CREATE STREAM c ON TABLE src APPEND_ONLY = TRUE;\n"
    body = f"INSERT INTO tgt SELECT id, v, ts FROM c WHERE v = '{env}'"
    offer = explain(workspace, sql, body, *arguments, on=f"{env}_wh")["conversion"]
    assert code(offer["sql"]) == (
        f"CREATE DYNAMIC TABLE {env}_db.S.TGT (ID, V, TS)\n"
        f"  TARGET_LAG = '10 minutes' WAREHOUSE = {env}_wh REFRESH_MODE = ADAPTIVE AS\n"
        f"SELECT id, v, ts FROM {env}_db.S.SRC WHERE v = '{env}';"
    )


def migration(workspace, first, second=""):
    files = {"V1__t.sql": first, "V2__more.sql": second}
    return workspace.write(files).run("check", "--diff", "--var", "db=zoo").stdout


def test_a_migration_keeps_placeholders_role_and_grants(workspace):
    first = "USE ROLE {{db}}_etl;\nUSE SCHEMA {{db}}.pub;\n" + dynamic("fed", query=JOINS)
    script = migration(workspace, first, "ALTER DYNAMIC TABLE {{db}}.pub.fed SET COMMENT = '{{db}}';")
    assert code(script).startswith(
        "USE ROLE {{db}}_etl;\nUSE DATABASE {{db}};\nUSE SCHEMA PUB;\nCREATE OR REPLACE DYNAMIC"
    )
    assert "COPY GRANTS AS" in script
    assert "ALTER DYNAMIC TABLE fed SET COMMENT = '{{db}}';" in script
    assert "zoo" not in script.lower()


def test_a_migration_keeps_create_or_alter(workspace):
    script = code(migration(workspace, dynamic("fed", verb="CREATE OR ALTER", query=JOINS)))
    assert script.startswith("CREATE OR ALTER DYNAMIC TABLE fed")
    assert "COPY GRANTS" not in script


@pytest.mark.parametrize(
    ("before", "second", "reason"),
    [
        ("", "CREATE STREAM s ON DYNAMIC TABLE fed;", "offset"),
        ("", "ALTER DYNAMIC TABLE fed SET FROZEN WHERE (id < 5);", "frozen rows"),
        ("", "COMMENT ON TABLE fed IS 'x';", "would be lost"),
        ("", "GRANT OWNERSHIP ON DYNAMIC TABLE fed TO ROLE r;", "owner"),
        ("{% set place = db %}USE DATABASE {{ place }};\n", "", "template"),
        ("SET place = '{{ db }}';\nUSE DATABASE IDENTIFIER($place);\n", "", "template"),
    ],
)
def test_no_migration_loses_anything(workspace, before, second, reason):
    script = migration(workspace, before + dynamic("fed", query=JOINS), second)
    assert code(script).strip() == ""
    assert "No migration is offered" in script
    assert reason in script


def elsewhere(sql):
    return "{% if 1 == 2 %}" + sql + "{% endif %}"


def javascript(sql):
    return f"CREATE PROCEDURE p(t STRING) RETURNS INT LANGUAGE JAVASCRIPT AS $$ run({sql}); $$;"


UNSEEN = [
    elsewhere("ALTER TABLE @ ADD ROW ACCESS POLICY p ON (id);"),
    elsewhere("CREATE STREAM st ON TABLE d.s.@;"),
    elsewhere("COMMENT ON COLUMN @.id IS 'x';"),
    elsewhere("GRANT OWNERSHIP ON ALL TABLES IN SCHEMA s TO ROLE r;"),
    "CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN CREATE STREAM st ON TABLE @; END $$;",
    javascript('"ALTER TABLE @ SET TAG t = 1"'),
    javascript("`ALTER TABLE ${T} SET TAG t = 1`"),
    "ALTER TABLE {{ t }} ADD ROW ACCESS POLICY p ON (id);",
    "ALTER DYNAMIC TABLE other, @ SUSPEND;",
]


@pytest.mark.parametrize("more", UNSEEN)
def test_optimize_replaces_no_table_that_unseen_text_may_change(workspace, more):
    workspace.write({"a.sql": dynamic(), "b.sql": more.replace("@", "hist"), "dtplan.toml": CHURN})
    script = workspace.run("optimize", "--format", "sql").stdout
    assert "CREATE" not in code(script)
    assert "anything that b.sql:1:" in script


@pytest.mark.parametrize("more", UNSEEN)
def test_no_migration_replaces_a_table_that_unseen_text_may_change(workspace, more):
    script = migration(workspace, dynamic("fed", query=JOINS), more.replace("@", "fed"))
    assert code(script).strip() == ""
    assert "No migration is offered: anything that V2__more.sql:1:" in script


@pytest.mark.parametrize("more", [*UNSEEN, elsewhere("GRANT SELECT ON @ TO ROLE r;")])
def test_no_conversion_replaces_a_table_that_unseen_text_may_change(workspace, more):
    workspace.write({"b.sql": more.replace("@", "tgt")})
    assert "`TGT`" in explain(workspace, TABLES, OVERWRITE)["stays_a_task_because"]


@pytest.mark.parametrize(
    "more",
    [
        elsewhere("ALTER TABLE history SET TAG t = 'x'; TRUNCATE TABLE src_old;"),
        elsewhere("SELECT TRUNCATE(id, 1) FROM hist JOIN src USING (id) JOIN tgt USING (id);"),
        "-- ALTER TABLE hist SET TAG t = 'x'; TRUNCATE src;",
        "ALTER TABLE {{ env }}_log SET TAG t = 'x';",
        javascript("'ALTER DYNAMIC TABLE hist REFRESH'"),
    ],
)
def test_unseen_text_about_something_else_withholds_nothing(workspace, more):
    assert "TRANSIENT" in code(savings(workspace.write({"b.sql": more}), dynamic()))
    assert explain(workspace.write({"dtplan.toml": ""}), TABLES, MERGE)["conversion"]


@pytest.mark.parametrize("change", ["ADD ROW ACCESS POLICY p ON (id)", "SET COMMENT = 'x'"])
def test_no_migration_undoes_an_alter_whose_schema_is_not_known(workspace, change):
    script = migration(workspace, "USE SCHEMA d.s;\n" + dynamic("fed", query=JOINS), f"ALTER TABLE fed {change};")
    assert code(script).strip() == ""
    assert "the ALTER at V2__more.sql:1:1" in script


@pytest.mark.parametrize(
    "more",
    [
        elsewhere("TRUNCATE TABLE d.raw.src;"),
        elsewhere("MERGE INTO src USING gone ON src.id = gone.id WHEN MATCHED THEN DELETE;"),
        "CREATE PROCEDURE p(t STRING) RETURNS INT AS $$ BEGIN TRUNCATE TABLE IDENTIFIER(:t); END $$;",
        javascript("'DELETE FROM ' + T"),
        "CREATE ALERT a WAREHOUSE=w SCHEDULE='60 minutes' IF (EXISTS (SELECT 1)) THEN DELETE FROM d.raw.src;",
        "CREATE TASK z WAREHOUSE=w SCHEDULE='60 minutes' AS ALTER SCHEMA d.stage SWAP WITH d.raw;",
        "CREATE TASK z WAREHOUSE=w SCHEDULE='60 minutes' AS CREATE OR REPLACE SCHEMA d.raw CLONE d.empty;",
        "ALTER TABLE d.raw.src ADD STORAGE LIFECYCLE POLICY lp ON (id);",
    ],
)
def test_a_task_whose_source_may_be_cleared_out_of_sight_stays(workspace, more):
    sql, body = "USE SCHEMA d.s;\n" + TABLES.replace("src", "raw.src"), MERGE.replace("src", "raw.src")
    assert explain(workspace, sql, body)["conversion"]
    assert "rows out of `D.RAW.SRC`" in explain(workspace.write({"b.sql": more}), sql, body)["stays_a_task_because"]


@pytest.mark.parametrize(
    ("more", "body", "on", "reason"),
    [
        ("", OVERWRITE + " WHERE password = 'hunter2'", "w", "secret"),
        ("", OVERWRITE, "w TIMEZONE='Asia/Tokyo'", "TIMEZONE"),
        ("", OVERWRITE, "w WEEK_START=7", "WEEK_START"),
        ("USE SCHEMA ops;\n", "INSERT OVERWRITE INTO s.tgt SELECT id, f(v), ts FROM s.src", "w", "another schema"),
        ("DELETE FROM tgt WHERE id = 1;\n", OVERWRITE, "w", "it would add an error"),
    ],
)
def test_no_conversion_changes_the_query_or_adds_an_error(workspace, more, body, on, reason):
    sql = "USE SCHEMA d.s;\n" + TABLES.replace("src (", "src (password string, ") + more
    answer = explain(workspace, sql, body, on=on)
    assert reason in answer["stays_a_task_because"]
    assert "hunter2" not in str(answer)


def test_a_string_that_looks_like_a_templates_comment_stays(workspace):
    where = " WHERE v <> '{#}' AND v <> '#}'"
    assert where in explain(workspace, TABLES, OVERWRITE + where)["conversion"]["sql"]


def test_a_schedule_with_a_placeholder_gives_no_lag(workspace):
    workspace.write({"a.sql": TABLES + "CREATE TASK k WAREHOUSE=w SCHEDULE='{{ m }} minutes' AS " + OVERWRITE})
    assert "placeholder" in workspace.json("explain", "task:k", "--var", "m=7")["stays_a_task_because"]


@pytest.mark.parametrize(
    "before",
    [
        "CREATE SCHEMA d.s DATA_RETENTION_TIME_IN_DAYS={{ unbound }};",
        "CREATE SCHEMA d.s DATA_RETENTION_TIME_IN_DAYS={{ days }};",
        elsewhere("ALTER DATABASE d SET DATA_RETENTION_TIME_IN_DAYS=30;"),
    ],
)
def test_an_inherited_retention_rules_out_transient(workspace, before):
    script = savings(workspace, before + "\nUSE SCHEMA d.s;\n" + dynamic(), "--var", "days=1")
    assert "TRANSIENT" not in code(script)
    assert "its retention may be longer" in script


@pytest.mark.parametrize("holder", ["ACCOUNT", "DATABASE d", "SCHEMA d.s"])
def test_a_known_inherited_retention_makes_transient_no_candidate(workspace, holder):
    sql = f"ALTER {holder} SET DATA_RETENTION_TIME_IN_DAYS=DAYS_KEPT;\nUSE SCHEMA d.s;\n" + dynamic()
    assert "TRANSIENT" in code(savings(workspace, sql.replace("DAYS_KEPT", "1")))
    assert "TRANSIENT" not in savings(workspace, sql.replace("DAYS_KEPT", "30"))


def test_comments_in_a_script_show_no_rendered_name(workspace):
    sql = "{% set a = 1 %}CREATE WAREHOUSE {{env}}_wh WAREHOUSE_SIZE=LARGE;\n" + dynamic("{{env}}_t", on="{{env}}_wh")
    script = savings(workspace, sql, "--var", "env=zoo")
    assert "env}}_wh" in script
    assert "zoo" not in script.lower()


CLOCK = "SELECT a.id, COUNT(*) AS n, CURRENT_DATE() AS z FROM animals a JOIN pens p ON p.id = a.pen_id GROUP BY a.id"


def test_a_migrations_caveat_shows_no_rendered_name(workspace):
    workspace.write({"V1__t.sql": "USE SCHEMA {{db}}.s;\n" + dynamic("fed", query=CLOCK)})
    script = workspace.run("check", "--diff", "--unsafe", "--var", "db=zoo").stdout
    assert "DROP DYNAMIC TABLE fed;" in script
    assert "zoo" not in script.lower()


def test_a_conversion_that_breaks_another_script_is_withheld(workspace):
    workspace.write({"b.sql": "DELETE FROM tgt WHERE id = 1;"})
    assert "it would add an error: `TGT` is a dynamic" in explain(workspace, TABLES, OVERWRITE)["stays_a_task_because"]


def test_a_migration_that_adds_an_error_is_withheld(workspace):
    first = dynamic("fed", query="SELECT DISTINCT id FROM (" + JOINS + ") GROUP BY id")
    assert "CREATE OR REPLACE" in migration(workspace, first)
    script = migration(workspace.write({"dtplan.toml": '[rules]\nslow-redundant-distinct = "error"\n'}), first)
    assert code(script).strip() == ""
    assert "No migration is offered: it would add an error" in script


STREAMED = TABLES + "CREATE STREAM c ON TABLE src APPEND_ONLY = TRUE;\n"


@pytest.mark.parametrize(
    ("order", "test", "converts"),
    [
        ("ts DESC, v", "AND s.ts > t.ts", True),
        ("ts DESC", "", True),
        ("ts", "AND s.ts > t.ts", False),
        ("v DESC", "AND s.ts > t.ts", False),
        ("ts", "", False),
        ("id, ts DESC", "", True),
        ("id DESC, ts", "", False),
    ],
)
def test_a_merge_must_rank_the_latest_row_first(workspace, order, test, converts):
    ranked = f"(SELECT id, v, ts FROM c QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY {order}) = 1)"
    answer = explain(workspace, STREAMED, MERGE.replace("src", ranked).replace("WHEN MATCHED", f"WHEN MATCHED {test}"))
    assert bool(answer["conversion"]) == converts
    assert converts or "latest row of each key first" in answer["stays_a_task_because"]


@pytest.mark.parametrize(
    ("when", "converts"),
    [
        ("SYSTEM$STREAM_HAS_DATA('c') = TRUE OR SYSTEM$STREAM_HAS_DATA('c')", True),
        ("1 = 1 AND SYSTEM$STREAM_HAS_DATA('c')", True),
        ("1 = 0", False),
        ("NOT SYSTEM$STREAM_HAS_DATA('c')", False),
        ("SYSTEM$STREAM_HAS_DATA('c') AND SYSTEM$GET_TASK_GRAPH_CONFIG('load')::BOOLEAN", False),
    ],
)
def test_a_condition_that_holds_runs_back_is_not_dropped(workspace, when, converts):
    answer = explain(workspace, STREAMED, "INSERT INTO tgt SELECT id, v, ts FROM c", when=f"WHEN {when}")
    assert bool(answer["conversion"]) == converts
    assert converts or "WHEN condition" in answer["stays_a_task_because"]


@pytest.mark.parametrize(
    ("test", "converts"),
    [
        ("METADATA$ACTION = 'INSERT' AND METADATA$ISUPDATE = 'false'", True),
        ("METADATA$ACTION = 'insert'", False),
        ("METADATA$ISUPDATE <> 0", False),
    ],
)
def test_only_a_filter_that_every_new_row_passes_is_dropped(workspace, test, converts):
    answer = explain(workspace, STREAMED, f"INSERT INTO tgt SELECT id, v, ts FROM c WHERE {test}")
    assert bool(answer["conversion"]) == converts
