"""Nothing that a repository defines goes silently unseen. Each case has look-alikes that must stay as they are."""

import json

import pytest
from git_support import git
from helpers import rules
from styles_support import findings, rendered, scripts, table, text_at

PROJECT = {"dbt_project.yml": "name: p\nprofile: p\n"}
OPTIONS = "target_lag='1 hour', snowflake_warehouse='wh'"
PROFILES = {
    "profiles.yml": "p:\n  target: dev\n  outputs:\n    dev: {database: d, schema: s}\n    prod: {database: d, schema: s}\n"
}
DCM = {"manifest.yml": "manifest_version: 2\ntype: DCM_PROJECT\ntemplating:\n  defaults: {db: ZOO, lag: 1 hour}\n"}
PENS = "DEFINE DYNAMIC TABLE {{db}}.pub.pens TARGET_LAG = '{{lag}}' WAREHOUSE = w AS SELECT id FROM {{db}}.raw.pens;"


def model(query, config="materialized='dynamic_table'"):
    return f"{{{{ config({config}, {OPTIONS}) }}}}\n{query}\n"


def unread(workspace, *arguments):
    return [found["file"] for found in findings(workspace, "file-not-read", *arguments)]


def all_findings(workspace, *arguments):
    return workspace.json("check", "--allow-empty", *arguments)["findings"]


def errors(workspace, *arguments):
    return [found["message"] for found in all_findings(workspace, *arguments) if found["severity"] == "error"]


def resource(kind, name, body):
    head = f'database = "DB"\nschema = "S"\nname = "{name}"'
    return f'resource "snowflake_{kind}" "{name.lower()}" {{\n{head}\n{body}\n}}\n'


# dbt


@pytest.mark.parametrize(
    ("strategy", "statement"),
    [("'append'", "INSERT INTO SELF"), ("'merge', unique_key=['id']", "MERGE INTO SELF")],
)
def test_a_custom_incremental_model_is_planned_as_one(workspace, strategy, statement):
    config = f"materialized='dynamic_table', refresh_mode='CUSTOM_INCREMENTAL', incremental_strategy={strategy}"
    query = "with c as (select o.id from {{ changes(source('raw', 'orders'), 'append_only') }} as o) select * from c"
    workspace.write(
        PROJECT | {"models/a.sql": model(query, config), "models/b.sql": model("select id from {{ ref('a') }}")}
    )
    tables = workspace.tables()
    assert (tables["A"]["refresh_mode"], tables["B"]["verdict"]) == ("CUSTOM_INCREMENTAL", "INCREMENTAL")
    assert statement in rendered(workspace)
    assert "changes(information => APPEND_ONLY)" in rendered(workspace)
    assert errors(workspace) == findings(workspace, "definition-unknown") == []


def test_a_custom_incremental_model_needs_a_strategy(workspace):
    config = "materialized='dynamic_table', refresh_mode='CUSTOM_INCREMENTAL'"
    assert (
        workspace.write(PROJECT | {"models/a.sql": model("select id from o", config)}).tables()["A"]["verdict"]
        == "REJECTED"
    )


FOR_PROD = "'dynamic_table' if target.name == 'prod' else 'view'"
RANDOM_IN_PROD = "select {% if target.name == 'prod' %} random() {% else %} 1 {% endif %} as r from o"
ONLY_FOR_PROD = {
    "inline": {"models/a.sql": model(RANDOM_IN_PROD, f"materialized=({FOR_PROD})")},
    "block": {"models/a.sql": "{% if target.name in ['ci', 'prod'] %}" + model("{% endif %} select random() r from o")},
    "otherwise": {
        "models/a.sql": model(
            "select random() r from o", "materialized='view' if target.name == 'dev' else 'dynamic_table'"
        )
    },
    "folder": {
        "dbt_project.yml": f'name: p\nprofile: p\nmodels:\n  p:\n    +materialized: "{{{{ {FOR_PROD} }}}}"\n',
        "models/a.sql": model(RANDOM_IN_PROD, "tags=[]"),
    },
    "macro": {
        "macros/m.sql": f"{{% macro kind() %}}{{{{ return({FOR_PROD}) }}}}{{% endmacro %}}",
        "models/a.sql": model(RANDOM_IN_PROD, "materialized=kind()"),
    },
}


@pytest.mark.parametrize("profiles", [{}, PROFILES], ids=["no profile", "dev by default"])
@pytest.mark.parametrize("files", ONLY_FOR_PROD.values(), ids=ONLY_FOR_PROD)
def test_a_model_that_is_dynamic_for_some_target_is_planned_as_one(workspace, files, profiles):
    planned = workspace.write(PROJECT | profiles | files).tables()["A"]
    assert (planned["verdict"], planned["confidence"]) == ("FULL", "likely")
    assert workspace.tables("--target", "prod")["A"]["confidence"] == "certain"
    assert "CREATE VIEW" in rendered(workspace, "--target", "dev")


def test_a_model_that_a_variable_makes_dynamic_is_planned_as_one(workspace):
    config = "materialized='dynamic_table' if env_var('DTPLAN_TEST_STAGE') == 'live' else 'view'"
    assert list(workspace.write(PROJECT | {"models/a.sql": model("select id from o", config)}).tables()) == ["A"]


def test_a_manifest_for_another_target_hides_no_dynamic_table(workspace):
    code = model(RANDOM_IN_PROD, f"materialized=({FOR_PROD})")
    node = {"resource_type": "model", "package_name": "p", "name": "a", "alias": "a", "database": "d", "schema": "s"}
    node |= {"original_file_path": "models/a.sql", "raw_code": code, "compiled_code": "select 1 as r from o"}
    manifest = {
        "metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"},
        "nodes": {"model.p.a": node | {"config": {"materialized": "view"}}},
    }
    plan = workspace.write(PROJECT | PROFILES | {"models/a.sql": code, "target/manifest.json": json.dumps(manifest)})
    assert scripts(workspace)[0]["sql"].startswith("CREATE DYNAMIC TABLE D.S.A")
    assert plan.tables()["A"]["verdict"] == "FULL"


def test_a_model_that_is_dynamic_for_no_target_stays_as_it_is(workspace):
    config = "materialized='table' if target.name == 'prod' else 'view'"
    workspace.write(PROJECT | PROFILES | {"models/a.sql": model(RANDOM_IN_PROD, config)})
    assert rendered(workspace) == "CREATE VIEW D.S.A AS select 1 as r from o ;"
    assert all_findings(workspace) == []


DDL = "CREATE OR REPLACE DYNAMIC TABLE t TARGET_LAG = DOWNSTREAM WAREHOUSE = w AS SELECT id FROM o"
GRANT = "GRANT CREATE DYNAMIC TABLE ON SCHEMA s TO ROLE r"
SIDE_EFFECTS = {
    "models/a.sql": '{{{{ config(post_hook="{}") }}}} select id from o',
    "macros/m.sql": "{{% macro mk() %}}{{% set q %}}{}{{% endset %}}{{% do run_query(q) %}}{{% endmacro %}}",
    "dbt_project.yml": 'name: p\non-run-end:\n  - "{}"\n',
    "models/a.yml": 'models:\n  - name: a\n    config:\n      post-hook:\n        - sql: "{}"\n',
}


@pytest.mark.parametrize("file", SIDE_EFFECTS)
def test_a_dynamic_table_in_a_hook_or_a_macro_is_named(workspace, file):
    workspace.write(PROJECT | {"models/a.sql": "select id from o", file: SIDE_EFFECTS[file].format(DDL)})
    assert [found["file"] for found in findings(workspace, "ddl-not-analysed")] == [file]
    assert all_findings(workspace.write({file: SIDE_EFFECTS[file].format(GRANT)})) == []


def test_a_comment_in_a_macro_defines_nothing(workspace):
    macro = f"{{% macro m() %}}{{# {DDL} #}}\n-- {DDL}\n{{% endmacro %}}"
    assert all_findings(workspace.write(PROJECT | {"macros/m.sql": macro, "models/a.sql": "select 1 a"})) == []


@pytest.mark.parametrize(
    "stray",
    [
        "{{ config(materialized='table') }}\nselect $1 from @{{ var('landing') }}/tides (file_format => 'plain')",
        "select id from {{ ref('a') }}",
        model("select id from o"),
    ],
)
def test_a_model_outside_the_model_paths_is_only_named(workspace, stray):
    files = {"models/a.sql": model("select id from o"), "old/b.sql": stray, "setup/c.sql": table("c")}
    assert sorted(workspace.write(PROJECT | files).tables()) == ["A", "C"]
    assert [
        (found["rule"], found["severity"]) for found in all_findings(workspace) if found["file"] == "old/b.sql"
    ] == [("file-not-read", "note")]
    assert workspace.run("check", "--allow-empty", "old/b.sql").returncode == 0


# DCM


def test_dcm_deploys_only_its_definitions_folder(workspace):
    files = {"sources/definitions/a.sql": PENS, "sources/scripts/old.sql": PENS.replace("pens T", "old T")}
    workspace.write(DCM | files | {"sources/scripts/before.sql": "CREATE WAREHOUSE w;"})
    assert {script["file"]: script["sql"].split()[0] for script in scripts(workspace)} == {
        "sources/definitions/a.sql": "DEFINE",
        "sources/scripts/before.sql": "CREATE",
    }
    assert unread(workspace) == ["sources/scripts/old.sql"]


@pytest.mark.parametrize(
    ("link", "target"), [("sources", "batch/sources"), ("sources/definitions", "../batch/sources/definitions")]
)
def test_a_link_may_give_dcm_its_definitions(workspace, link, target):
    workspace.write(DCM | {"batch/sources/definitions/a.sql": PENS})
    (workspace.folder / link).parent.mkdir(exist_ok=True)
    (workspace.folder / link).symlink_to(target)
    assert [script["file"] for script in scripts(workspace)] == ["sources/definitions/a.sql"]
    assert "ZOO.pub.pens TARGET_LAG = '1 hour'" in rendered(workspace)
    assert unread(workspace) == []
    assert list(workspace.tables("batch/sources/definitions/a.sql")) == ["PENS"]


def test_a_link_may_give_dbt_its_models_and_others_double_nothing(workspace):
    workspace.write(
        {"dbt/dbt_project.yml": "name: p", "shared/a.sql": model("select id from o"), "sql/b.sql": table("b")}
    )
    (workspace.folder / "dbt/models").symlink_to("../shared")
    (workspace.folder / "dbt/scripts").symlink_to("../sql")
    assert sorted(script["file"] for script in scripts(workspace)) == ["dbt/models/a.sql", "sql/b.sql"]


# Files that are not read


@pytest.mark.parametrize(
    ("code", "is_named"),
    [
        ('v = FeatureView(name="F", entities=[e], feature_df=f(x),\n  refresh_freq = "5 minutes")', True),
        ('a = FeatureView(name="A")\nb = FeatureView(name="B", refresh_freq=lag)', True),
        ('v = FeatureView(name="F", feature_df=frame, refresh_freq=None)', False),
        ('v = FeatureView(name="F", ttl=days(1))\nother(refresh_freq="1 day")', False),
        ('frame.create_or_replace_view("db.s.v")', True),
        ("from snowflake.core.task import Task", True),
        ('run("CREATE VIEW v AS SELECT 1")', True),
        ("# We create view models for each page", False),
    ],
)
def test_a_program_that_defines_something_is_named(workspace, code, is_named):
    assert unread(workspace.write({"a.sql": table("a"), "features.py": code})) == ["features.py"] * is_named


def test_a_hidden_file_that_holds_a_definition_is_named(workspace):
    named = {
        ".a.sql": table("hidden"),
        ".infra/main.tf": resource("dynamic_table", "T", ""),
        ".old/models/m.sql": model("select 1"),
        ".tools/setup/berths.sql": table("berths"),
    }
    passed_over = {name: table("t") for name in [".git/x.sql", ".terraform/m/x.sql", ".ignored/x.sql", ".copy/a.sql"]}
    others = {".copy/.git": "", ".gitignore": ".ignored/", ".github/ci.yml": "on: push", ".parts/b.sql": table("b")}
    git(workspace.folder, "init", "-q")
    workspace.write(named | passed_over | others | {"a.sql": "!source .parts/b.sql\n"})
    assert (list(workspace.tables()), unread(workspace)) == (["B"], list(named))
    assert sorted(workspace.tables(".", ".tools")) == ["B", "BERTHS"]
    assert unread(workspace, ".", ".tools") == list(named)[:-1]


@pytest.mark.parametrize("name", ["", "name:\n", "name: p\n"])
def test_model_configs_need_the_name_of_the_dbt_project(workspace, name):
    workspace.write({"dbt_project.yml": name + "models:\n  p: {+materialized: view}\n", "models/m.sql": "select 1"})
    assert len(findings(workspace, "unreadable-file")) == (name != "name: p\n")


# Terraform and SnowDDL

WHEN = "SYSTEM$STREAM_HAS_DATA('DB.S.ST')"
INSERT = "insert into DB.S.OUT select id from DB.S.ST"


def triggered_in_terraform(attributes):
    column = 'change_tracking = true\ncolumn {\nname = "ID"\ntype = "NUMBER"\n}'
    task = f'started = true\nwhen = "{WHEN}"\nsql_statement = "{INSERT}"\n{attributes}'
    stream = "table = snowflake_table.t.fully_qualified_name"
    return {
        "main.tf": resource("table", "T", column)
        + resource("stream_on_table", "ST", stream)
        + resource("task", "K", task)
    }


def triggered_in_snowddl(attributes):
    return {
        "DB/S/table/T.yaml": "columns:\n  id: NUMBER(38,0)\nchange_tracking: true\n",
        "DB/S/stream/ST.yaml": "object_type: table\nobject_name: T\n",
        "DB/S/task/K.yaml": f"body: {INSERT}\nwhen: {WHEN}\n{attributes}",
    }


IN_HCL = "target_completion_interval {\nminutes = 15\n}\n"
IN_YAML = "target_completion_interval: 15 minutes\n"


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (triggered_in_terraform(IN_HCL), None),
        (triggered_in_snowddl(IN_YAML), None),
        (triggered_in_terraform(""), "needs TARGET_COMPLETION_INTERVAL"),
        (triggered_in_snowddl(""), "needs TARGET_COMPLETION_INTERVAL"),
        (triggered_in_terraform(IN_HCL.replace("minutes = 15", "hours = 25")), "to 24 hours"),
        (triggered_in_terraform(IN_HCL + "user_task_minimum_trigger_interval_in_seconds = 5"), "from 10 to"),
        (triggered_in_snowddl(IN_YAML + "user_task_minimum_trigger_interval_in_seconds: 5"), "from 10 to"),
        (triggered_in_terraform(IN_HCL + 'serverless_task_max_statement_size = "X4LARGE"'), "to XXLARGE"),
        (triggered_in_snowddl(IN_YAML + "serverless_task_min_statement_size: X4LARGE"), "to XXLARGE"),
        (triggered_in_terraform(IN_HCL + "autocommit = false"), "cannot be FALSE"),
        (triggered_in_snowddl(IN_YAML + "session_params: {autocommit: false}"), "cannot be FALSE"),
    ],
)
def test_a_tasks_attributes_are_passed_on(workspace, files, fault):
    assert [fault in message for message in errors(workspace.write(files))] == [True] * bool(fault)


def test_parameters_that_a_state_only_reports_are_no_errors(workspace):
    inherited = {"user_task_managed_initial_warehouse_size": "Medium", "serverless_task_min_statement_size": "XSMALL"}
    inherited |= {"search_path": "$current, $public", "suspend_task_after_num_failures": 10, "autocommit": True}
    common = inherited | {"database": "DB", "schema": "S", "warehouse": "WH", "sql_statement": "select 1"}
    tasks = [{"name": "A", "schedule": [{"minutes": 5}]}, {"name": "B", "after": ['"DB"."S"."A"']}]
    resources = [{"address": task["name"], "type": "snowflake_task", "values": common | task} for task in tasks]
    state = {"format_version": "1.0", "terraform_version": "1.9.0", "values": {"root_module": {"resources": resources}}}
    assert rendered(workspace.write({"state.json": json.dumps(state)})).count("CREATE TASK") == 2
    assert errors(workspace) == []


def dynamic_resource(query):
    return resource(
        "dynamic_table", "D", f'warehouse = "WH"\ntarget_lag {{\nmaximum_duration = "1 hour"\n}}\nquery = "{query}"'
    )


def dynamic_yaml(query):
    return {"DB/S/dynamic_table/D.yaml": f"target_lag: 1 hour\nwarehouse: WH\ntext: {query}\n"}


COLUMN = 'column {{\nname = "A"\ntype = "TEXT"\n{}\n}}'
ARGUMENT = 'argument {\nname = "V"\ntype = "TEXT"\n}\n'
MASKED = "iff(current_user() = 'A', v, '')"
MASK = resource("masking_policy", "M", f'{ARGUMENT}return_data_type = "TEXT"\nbody = "{MASKED}"')
ROWS = resource("row_access_policy", "R", f'{ARGUMENT}body = "current_user() = v"')
READS_T = dynamic_resource("select a from DB.S.T")
YAML_MASK = f"arguments: {{v: TEXT}}\nreturns: TEXT\nbody: {MASKED}\n"
YAML_T = dynamic_yaml("select a from DB.S.T") | {"DB/S/table/T.yaml": "columns: {a: TEXT}\n"}
VERDICTS = {
    "plain table": ("INCREMENTAL", None, READS_T + MASK + resource("table", "T", COLUMN.format(""))),
    "masked column": (
        "FULL",
        "source-policy",
        READS_T + MASK + resource("table", "T", COLUMN.format('masking_policy = "DB.S.M"')),
    ),
    "mask applied apart": (
        "FULL",
        "source-policy",
        'resource "snowflake_table_column_masking_policy_application" "m" {\ntable = "DB.S.T"\ncolumn = "A"\n'
        'masking_policy = "DB.S.M"\n}\n' + READS_T + MASK + resource("table", "T", COLUMN.format("")),
    ),
    "view with a policy": (
        "FULL",
        "source-policy",
        READS_T
        + ROWS
        + resource(
            "view", "T", 'statement = "select a from x"\nrow_access_policy {\npolicy_name = "DB.S.R"\non = ["A"]\n}'
        ),
    ),
    "external table": ("REJECTED", None, READS_T + resource("external_table", "T", COLUMN.format('as = "value:a"'))),
    "SQL function": (
        "FULL",
        None,
        dynamic_resource("select DB.S.F() a from x")
        + resource("function_sql", "F", 'return_type = "NUMBER"\nfunction_definition = "random()"'),
    ),
    "immutable function": (
        "INCREMENTAL",
        None,
        dynamic_resource("select DB.S.F() a from x")
        + resource("function_python", "F", 'return_type = "NUMBER"\nreturn_results_behavior = "IMMUTABLE"'),
    ),
    "SnowDDL, plain table": ("INCREMENTAL", None, YAML_T | {"DB/S/masking_policy/M.yaml": YAML_MASK}),
    "SnowDDL, masked column": (
        "FULL",
        "source-policy",
        YAML_T
        | {
            "DB/S/masking_policy/M.yaml": YAML_MASK,
            "DB/S/table/T.yaml": "columns: {a: TEXT}\nmasking_policies: [{policy_name: M, columns: [a]}]\n",
        },
    ),
    "SnowDDL, policy with references": (
        "FULL",
        "source-policy",
        YAML_T
        | {
            "DB/S/masking_policy/M.yaml": YAML_MASK + "references: [{object_type: TABLE, object_name: T, columns: [a]}]"
        },
    ),
    "SnowDDL, external table": (
        "REJECTED",
        None,
        dynamic_yaml("select a from DB.S.T") | {"DB/S/external_table/T.yaml": "columns: {a: {type: TEXT, expr: x}}"},
    ),
}


@pytest.mark.parametrize(("verdict", "rule", "files"), VERDICTS.values(), ids=VERDICTS)
def test_what_decides_a_verdict_is_passed_on(workspace, verdict, rule, files):
    planned = workspace.write({"main.tf": files} if isinstance(files, str) else files).tables()["D"]
    assert planned["verdict"] == verdict
    assert rule is None or rule in rules(planned["reasons"])
    assert findings(workspace, "statement-not-understood") == []


def test_terraforms_other_resources_become_their_statements(workspace):
    stream = 'table = "DB.S.T"\ncopy_grants = true\nat {\noffset = "-60"\n}'
    key = 'type = "PRIMARY KEY"\ntable_id = "DB|S|T"\ncolumns = ["A"]'
    view = 'statement = "select 1"\nchange_tracking = "true"\ncolumn {\ncolumn_name = "one"\n}'
    procedure = 'return_type = "TEXT"\nexecute_as = "CALLER"\nprocedure_definition = "begin return 1; end"'
    text = (
        resource("stream_on_table", "ST", stream) + resource("table_constraint", "K", key) + resource("view", "V", view)
    )
    text += resource("procedure_sql", "P", procedure) + resource("pipe", "PI", 'copy_statement = "copy into t from @s"')
    text += resource("procedure_python", "Q", 'return_type = "TEXT"\nprocedure_definition = "password = 1"')
    text += resource("iceberg_table_from_rest", "I", 'catalog_table_name = "i"')
    text += 'resource "snowflake_warehouse_adaptive" "w" {\nname = "W"\n}\n'
    assert [" ".join(script["sql"].split()) for script in scripts(workspace.write({"main.tf": text}))] == [
        "CREATE STREAM DB.S.ST COPY GRANTS ON TABLE DB.S.T AT (OFFSET => '-60');",
        "ALTER TABLE DB.S.T ADD PRIMARY KEY (A) RELY;",
        'CREATE VIEW DB.S.V ("one") CHANGE_TRACKING = true AS select 1 ;',
        "CREATE PROCEDURE DB.S.P() RETURNS TEXT LANGUAGE SQL EXECUTE AS CALLER AS $$begin return 1; end $$;",
        "CREATE PIPE DB.S.PI AS copy into t from @s ;",
        "CREATE PROCEDURE DB.S.Q() RETURNS TEXT LANGUAGE PYTHON AS '';",
        "CREATE ICEBERG TABLE DB.S.I CATALOG_TABLE_NAME = 'i' CATALOG = '{{catalog}}';",
        "CREATE WAREHOUSE W WAREHOUSE_TYPE = 'ADAPTIVE';",
    ]
    assert workspace.json("check", "--allow-empty")["coverage"]["failed"] == 0


def test_snowddls_other_objects_become_their_statements(workspace):
    files = {
        "DB/params.yaml": "is_transient: true",
        "DB/S/params.yaml": "retention_time: 0",
        "DB/S/event_table/E.yaml": "change_tracking: true",
        "DB/S/pipe/PI.yaml": "copy: {table: T, stage: FILES, path: in}\nauto_ingest: true",
        "DB/S/procedure/P(number).yaml": "arguments: {n: NUMBER}\nreturns: TEXT\nbody: begin return 1; end",
        "DB/S/view/V.yaml": "text: select a from x\nmasking_policies: [{policy_name: M, columns: [a]}]",
    }
    workspace.write(dynamic_yaml("select a from x") | files)
    assert [" ".join(script["sql"].split()) for script in scripts(workspace)] == [
        "CREATE TRANSIENT DYNAMIC TABLE DB.S.D TARGET_LAG = '1 hour' WAREHOUSE = WH DATA_RETENTION_TIME_IN_DAYS = 0 "
        "AS select a from x ;",
        "CREATE EVENT TABLE DB.S.E CHANGE_TRACKING = TRUE;",
        "CREATE PIPE DB.S.PI AUTO_INGEST = TRUE AS COPY INTO T FROM @FILES/in;",
        "CREATE PROCEDURE DB.S.P(N NUMBER) RETURNS TEXT LANGUAGE SQL AS $$begin return 1; end $$;",
        "CREATE VIEW DB.S.V AS select a from x ; ALTER VIEW DB.S.V MODIFY COLUMN A SET MASKING POLICY M;",
    ]
    assert workspace.json("check")["coverage"]["failed"] == 0


@pytest.mark.parametrize("database", ["snowflake_database.port.name", "var.db", "local.db"])
def test_a_table_is_placed_at_its_statement_not_at_a_part_of_its_name(workspace, database):
    names = 'resource "snowflake_database" "port" {\nname = "PORT"\n}\nvariable "db" {\ndefault = "PORT"\n}\n'
    names += 'locals {\ndb = "${var.db}"\nquery = "SELECT id FROM a EXCEPT SELECT id FROM b"\n}\n'
    statement = table(f"${{{database}}}.MARTS.BERTHS", "${local.query}")
    tables = f'resource "snowflake_execute" "t" {{\nexecute = <<-SQL\n{statement}SQL\n}}\n'
    planned = workspace.write({"names.tf": names, "tables.tf": tables}).tables()["BERTHS"]
    assert (planned["name"], planned["file"], planned["line"]) == ("PORT.MARTS.BERTHS", "tables.tf", 3)
    reason = planned["reasons"][0]
    assert (reason["file"], text_at(workspace, reason)) == ("names.tf", "EXCEPT")


# Verdicts over what is not followed

VIEW = "create view db.s.v as select id from a except select id from b"
READER = {"t.sql": table("db.s.t", "select id from db.s.v")}
UNFOLLOWED = {
    "branch": {"v.sql": "begin if (true) then create view db.s.v as select id from a; end if; end;"},
    "procedure": {"v.sql": f"create procedure p() returns text language javascript as $$ run(`{VIEW}`) $$;"},
    "built text": {"v.sql": "execute immediate $$ begin execute immediate 'create view v as ' || :q; end $$;"},
    "extension": {"v.ddl": VIEW},
    "program": {"v.py": 'run(f"CREATE OR REPLACE SECURE VIEW {database}.s.\\"V\\" AS {query}")'},
    "Snowpark": {"v.py": "frame.write.save_as_table('db.s.v')"},
    "hidden": {".setup/v.sql": VIEW},
    "stray migration": {"m/V1__a.sql": "create table a (id int);", "m/flyway.conf": "", "m/v.sql": VIEW},
    "hook": PROJECT | {"models/a.sql": f'{{{{ config(post_hook="{VIEW}") }}}} select 1 a'},
}


@pytest.mark.parametrize("files", UNFOLLOWED.values(), ids=UNFOLLOWED)
def test_no_verdict_is_certain_over_a_definition_that_is_not_followed(workspace, files):
    planned = workspace.write(READER | files).tables()["T"]
    assert (planned["verdict"], planned["confidence"]) == ("INCREMENTAL", "likely")
    assert rules(planned["reasons"]) == ["source-not-followed"]
    assert f"{list(files)[-1]}:1" in planned["reasons"][0]["message"]


def test_a_blocker_in_a_view_that_a_branch_creates_is_only_likely(workspace):
    planned = workspace.write(READER | {"v.sql": f"begin if (true) then {VIEW}; end if; end;"}).tables()["T"]
    assert (planned["verdict"], planned["confidence"]) == ("FULL", "likely")


def test_the_doubt_reaches_a_table_through_a_view(workspace):
    files = {
        "t.sql": "create view db.s.w as select id from db.s.v;" + table("db.s.t", "select id from w"),
        "v.ddl": VIEW,
    }
    assert workspace.write(files).tables()["T"]["confidence"] == "likely"


@pytest.mark.parametrize(
    "files",
    [
        {"v.ddl": VIEW.replace("db.s.v", "db.other.v")},
        {"v.ddl": VIEW.replace("db.s.v", "db.s.v2")},
        {"v.sql": f"begin\n-- {VIEW}\nif (true) then select 1; end if; end;"},
        {"v.py": "run('create temporary table v as select 1')"},
        {"notes.md": VIEW},
        {"v.ddl": VIEW, "v.sql": "create view db.s.v as select id from a;"},
        {"v.ddl": VIEW, "dtplan.toml": '[project]\nexclude = ["*.ddl"]'},
    ],
)
def test_a_look_alike_of_such_a_definition_leaves_the_verdict_certain(workspace, files):
    assert workspace.write(READER | files).tables()["T"]["confidence"] == "certain"


@pytest.mark.parametrize(
    ("source", "confidence"),
    [
        ("snowflake.account_usage.query_history", "likely"),
        ("snowflake.organization_usage.accounts", "likely"),
        ("db.information_schema.tables", "likely"),
        ("information_schema.tables", "likely"),
        ("db.account_usage.query_history", "certain"),
        ("db.snowflake.accounts", "certain"),
    ],
)
def test_no_verdict_is_certain_over_snowflakes_own_views(workspace, source, confidence):
    assert (
        workspace.write({"t.sql": table("t", f"select name from {source}")}).tables()["T"]["confidence"] == confidence
    )
