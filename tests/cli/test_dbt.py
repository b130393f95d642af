"""dbt projects from source and from manifests, and the same projects through dbt Core itself."""

import json
import os
import shutil
import subprocess

import pytest
import real_dbt
from conftest import Workspace
from styles_support import all_output, findings, rendered, scripts, text_at

PROJECT = {
    "dbt_project.yml": """
name: shop
profile: shop
vars: {lag: 20 minutes, shop: {regions: [eu, us]}}
models:
  +snowflake_warehouse: "{{ target.warehouse }}"
  shop:
    +materialized: dynamic_table
    +target_lag: downstream
    staging: {materialized: view, +schema: staging}
    marts:
      +schema: marts
      +target_lag: "{{ '1 hour' if target.name == 'prod' else '1 day' }}"
      retired: {+enabled: false}
  kit:
    +schema: kit
""",
    "profiles.yml": real_dbt.PROFILES,
    "packages.yml": "packages: [{local: kit}]",
    "dbt_packages/kit/dbt_project.yml": "name: kit\nmodels: {kit: {+materialized: table, +schema: own}}",
    "dbt_packages/kit/macros/cents.sql": "{% macro cents(c) %}{{ return(adapter.dispatch('cents', 'kit')(c)) }}"
    "{% endmacro %}{% macro default__cents(c) %}{{ c }} / 100{% endmacro %}",
    "dbt_packages/kit/models/rates.sql": "select 1 as id",
    "macros/names.sql": "{% macro generate_schema_name(custom, node) -%}\n"
    "{{ generate_schema_name_for_env(custom, node) }}\n{%- endmacro %}\n"
    "{% macro pinned(mode='full') %}{{ config(refresh_mode=mode) }}{% endmacro %}",
    "seeds/countries.csv": "id\n1\n",
    "models/properties.yml": """
sources:
  - name: erp
    database: "{{ env_var('DTPLAN_TEST_LANDING', 'landing') }}"
    tables: [{name: orders, identifier: order_feed}]
models:
  - name: sales
    config: {alias: daily_sales, target_lag: 5 minutes, refresh_mode: incremental}
  - name: people
    latest_version: 1
    versions: [{v: 1}, {v: 2, config: {target_lag: 3 hours}}]
""",
    "models/staging/orders.sql": "select id, {{ kit.cents('amount') }} as amount from {{ source('erp', 'orders') }}",
    "models/paid.sql": "select * from {{ ref('orders') }} where amount > 0",
    "models/inner_step.sql": "{{ config(materialized='ephemeral') }}\nselect id from {{ ref('paid') }}\n"
    "except select id from {{ ref('countries') }}",
    "models/outer_step.sql": "{{ config(materialized='ephemeral') }} select id from {{ ref('inner_step') }}",
    "models/people_v1.sql": "select id from {{ ref('kit', 'rates') }}",
    "models/people_v2.sql": "select id from {{ ref('paid') }}",
    "models/marts/sales.sql": "{{ config(target_lag=var('lag')) }}\nselect id\n"
    "{% for region in var('regions') %}, '{{ region }}' as {{ region }}{% endfor %}\nfrom {{ ref('paid') }}",
    "models/marts/abroad.sql": "-- a note\nwith own as (select id from {{ ref('outer_step') }})\nselect * from own",
    "models/marts/mail.sql": "{{ pinned() }}{{ config({'database': 'crm', 'refresh_warehouse': 'big_wh'}) }}\n"
    "select a.id from {{ ref('people') }} a join {{ ref('people', v=2) }} b on a.id = b.id",
    "models/marts/retired/old.sql": "select 1 as id",
}
DYNAMIC = "{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='wh') }}\n"


def essence(workspace, *arguments):
    keys = ["verdict", "declared_mode", "target_lag", "warehouse", "upstream", "file"]
    return {row["name"]: [row[key] for key in keys] for row in workspace.json("plan", *arguments)["dynamic_tables"]}


def through_dbt(folder, command):
    """The project, and the manifest that dbt writes for it, kept outside it."""
    workspace = Workspace(folder / "project").write(PROJECT)
    target = ["--target-path", str(folder / "written")]
    subprocess.run([*command, *target], cwd=workspace.folder, env=real_dbt.environment(folder), check=True)
    return workspace, folder / "written/manifest.json"


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    return through_dbt(tmp_path_factory.mktemp("parsed"), real_dbt.PARSE)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    return through_dbt(tmp_path_factory.mktemp("compiled"), real_dbt.COMPILE)


def expected_from(manifest_path):
    nodes = json.loads(manifest_path.read_text())["nodes"]

    def name(node):
        return f"{node['database']}.{node['schema']}.{node['alias']}".upper()

    def upstream(node):
        for parent in (nodes[key] for key in node["depends_on"].get("nodes", []) if key in nodes):
            if parent["config"]["materialized"] == "dynamic_table":
                yield name(parent)
            elif parent["config"]["materialized"] in ("view", "ephemeral"):
                yield from upstream(parent)

    return {
        name(node): [
            node["config"].get("refresh_mode", "auto").upper(),
            node["config"]["target_lag"].upper(),
            node["config"].get("refresh_warehouse", node["config"]["snowflake_warehouse"]).upper(),
            sorted(set(upstream(node))),
            node["original_file_path"],
        ]
        for node in nodes.values()
        if node["config"]["materialized"] == "dynamic_table"
    }


def comparable(rows):
    return {
        name: [mode.upper(), lag.upper(), warehouse, sorted(upstream), file]
        for name, (_, mode, lag, warehouse, upstream, file) in rows.items()
    }


def test_names_config_and_dependencies_agree_with_dbt_parse(parsed):
    workspace, manifest = parsed
    assert len(expected_from(manifest)) == 6
    assert comparable(essence(workspace)) == expected_from(manifest)
    for node in json.loads(manifest.read_text())["nodes"].values():
        assert (node["relation_name"] or "").upper() in rendered(workspace).upper()


def test_another_target_and_variables_agree_with_dbt_parse(tmp_path):
    workspace, manifest = through_dbt(tmp_path, [*real_dbt.PARSE, "--target", "dev", "--vars", "lag: 7 minutes"])
    assert comparable(essence(workspace, "--target", "dev", "--var", "lag=7 minutes")) == expected_from(manifest)


@pytest.mark.parametrize("kind", ["parsed", "compiled"])
def test_a_manifest_gives_the_source_trees_plan(request, workspace, kind):
    source, manifest = request.getfixturevalue(kind)
    workspace.write({"target/manifest.json": manifest.read_bytes()})
    assert essence(workspace) == essence(source)
    assert workspace.tables()["ABROAD"]["reasons"][0]["file"] == "models/inner_step.sql"

    shutil.copytree(source.folder, workspace.folder, dirs_exist_ok=True)
    assert {script["style"] for script in scripts(workspace)} == {"dbt manifest"}
    assert essence(workspace) == essence(source)
    assert findings(workspace, "stale-manifest") == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("models/paid.sql", "> 0", "> 0 limit 5"),
        ("dbt_project.yml", "+target_lag: downstream", "+target_lag: 1 minute"),
    ],
)
def test_a_stale_manifest_gives_way_to_the_source(parsed, workspace, path, old, new):
    workspace.write({**PROJECT, path: PROJECT[path].replace(old, new)})
    expected = essence(workspace)
    workspace.write({"target/manifest.json": parsed[1].read_bytes()})
    assert [found["file"] for found in findings(workspace, "stale-manifest")] == [path]
    assert essence(workspace) == expected != essence(parsed[0])


def test_a_manifest_older_than_a_macro_is_stale(parsed, workspace):
    workspace.write({**PROJECT, "target/manifest.json": parsed[1].read_bytes()})
    later = (workspace.folder / "target/manifest.json").stat().st_mtime + 60
    os.utime(workspace.folder / "macros/names.sql", (later, later))
    assert [found["file"] for found in findings(workspace, "stale-manifest")] == ["macros/names.sql"]


def test_compiled_sql_is_placed_in_the_models_own_file(workspace):
    raw = DYNAMIC + "select\n  {{ dbt_utils.star(ref('a')) }}\nfrom {{ ref('a') }}\nlimit 3"
    node = {"resource_type": "model", "package_name": "shop", "name": "m", "original_file_path": "models/m.sql"}
    node |= {"raw_code": raw, "compiled_code": "\n\nselect\n  id,\n  name,\n  age\nfrom s.a\nlimit 3", "schema": "s"}
    node["config"] = {"materialized": "dynamic_table", "target_lag": "1 hour", "transient": None}
    manifest = json.dumps({"metadata": {}, "nodes": {"model.shop.m": node}})
    workspace.write({"dbt_project.yml": "name: shop", "models/m.sql": raw, "target/manifest.json": manifest})
    (reason,) = workspace.tables()["M"]["reasons"]
    assert (reason["file"], reason["line"], text_at(workspace, reason)[:5]) == ("models/m.sql", 5, "limit")


def test_a_blocker_in_an_ephemeral_model_is_reported_there(workspace):
    (reason,) = workspace.write(PROJECT).tables()["ABROAD"]["reasons"]
    assert (reason["file"], text_at(workspace, reason)) == ("models/inner_step.sql", "except")


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("select {{ dbt_utils.star(ref('other')) }} from t", "dbt_utils.star"),
        ("select {{ columns() }} from t", "run_query"),
        ("select {{ adapter.get_columns_in_relation(this) }} from t", "adapter.get_columns_in_relation"),
        ("select id from {{ ref('absent') }}", "absent"),
        ("select id from t {% if %}", "expected an expression"),
        ("select id from {{ ref('other') }}", "dbt_utils.pivot"),
    ],
)
def test_a_model_that_cannot_be_rendered_is_unknown_with_the_cause(workspace, code, named):
    workspace.write(
        {
            "dbt_project.yml": "name: shop",
            "macros/m.sql": "{% macro columns() %}{% if execute %}{{ run_query('x') }}{% endif %}{% endmacro %}",
            "models/m.sql": DYNAMIC + code,
            "models/other.sql": "select {{ dbt_utils.pivot('a') }} from t",
            "models/sound.sql": DYNAMIC + "select id from t",
        }
    )
    tables = workspace.tables()
    assert (tables["M"]["verdict"], tables["SOUND"]["verdict"]) == ("UNKNOWN", "INCREMENTAL")
    assert named in tables["M"]["reasons"][0]["message"]


def test_no_lag_means_that_dbt_refreshes_it(workspace):
    model = "{{ config(materialized='dynamic_table') }} select id from t"
    assert workspace.write({"dbt_project.yml": "name: shop", "models/m.sql": model}).tables()["M"]["state"] == "manual"


def test_a_bad_setting_is_placed_where_it_was_written(workspace):
    settings = "name: shop\nmodels:\n  +materialized: dynamic_table\n  +target_lag: 5 seconds\n"
    row = workspace.write({"dbt_project.yml": settings, "models/m.sql": "select id from t"}).tables()["M"]
    assert (row["verdict"], row["file"]) == ("REJECTED", "models/m.sql")
    assert text_at(workspace, row["reasons"][0]) == "+target_lag: 5 seconds"


def test_broken_yaml_loses_only_itself_and_shows_no_password(workspace):
    workspace.write(
        {
            "dbt_project.yml": "name: shop\nprofile: shop",
            "profiles.yml": "shop:\n  password: hunter2: x\n",
            "models/schema.yml": "models:\n  - name: m\n config: x\n",
            "models/m.sql": DYNAMIC + "select id from {{ source('raw', 't') }}",
        }
    )
    places = [(found["file"], found["line"]) for found in findings(workspace, "unreadable-file")]
    assert places == [("models/schema.yml", 3), ("profiles.yml", 2)]
    assert workspace.tables()["M"]["verdict"] == "INCREMENTAL"
    assert "hunter2" not in all_output(workspace)


def test_a_model_without_its_project(workspace):
    plan = workspace.json("plan", "-", input=DYNAMIC + "select id from {{ ref('orders') }} limit 1")
    assert [row["verdict"] for row in plan["dynamic_tables"]] == ["FULL"]


def test_every_snapshot_of_a_file_can_be_read(workspace):
    block = "{%% snapshot %s %%}{{ config(target_schema='past') }} select 1 as id {%% endsnapshot %%}\n"
    model = DYNAMIC + "select id from {{ ref('one') }} union all select id from {{ ref('two') }}"
    workspace.write(
        {"dbt_project.yml": "name: shop", "snapshots/s.sql": block % "one" + block % "two", "models/m.sql": model}
    )
    assert workspace.tables()["M"]["verdict"] == "INCREMENTAL"


@pytest.mark.parametrize(("versions", "latest"), [((1.5, 2), 2), ((10, 9), 10), (("b", "ab"), "b")])
def test_the_highest_version_is_the_latest(workspace, versions, latest):
    entries = [{"v": version, "defined_in": f"file{i}"} for i, version in enumerate(versions)]
    workspace.write({f"models/file{i}.sql": DYNAMIC + "select id from t" for i in range(2)})
    workspace.write(
        {
            "dbt_project.yml": "name: shop",
            "models/p.yml": json.dumps({"models": [{"name": "people", "versions": entries}]}),
            "models/m.sql": DYNAMIC + "select id from {{ ref('people') }}",
        }
    )
    (upstream,) = workspace.tables()["M"]["upstream"]
    assert upstream.endswith(f"PEOPLE_V{latest}".upper())


@pytest.mark.parametrize(
    ("config", "replaced"), [("materialized = 'incremental'", False), ('materialized="table"', True), ("", True)]
)
def test_a_python_models_own_config_counts(workspace, config, replaced):
    code = f"def model(dbt, session):\n    dbt.config({config})\n    return session.table('t')\n"
    model = DYNAMIC + "select id from {{ ref('made') }}"
    workspace.write({"dbt_project.yml": "name: shop", "models/made.py": code, "models/m.sql": model})
    assert bool(findings(workspace, "source-replaced-by-dbt")) == replaced


@pytest.mark.parametrize(("raw", "compiled"), [("raw_code", "compiled_code"), ("raw_sql", "compiled_sql")])
def test_a_manifest_fills_the_gaps_of_the_source(workspace, raw, compiled):
    code = DYNAMIC + "select {{ dbt_utils.star('a') }} from t"
    node = {"resource_type": "model", "package_name": "shop", "name": "m", "original_file_path": "models/m.sql"}
    node |= {raw: code, compiled: "select id from t"}
    manifest = json.dumps({"metadata": {}, "nodes": {"model.shop.m": node}})
    workspace.write({"dbt_project.yml": "name: shop", "models/m.sql": code, "target/manifest.json": manifest})
    row = workspace.tables("--var", "unused=1")["M"]
    assert (row["verdict"], row["confidence"]) == ("INCREMENTAL", "likely")
