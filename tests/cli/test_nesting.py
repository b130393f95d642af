"""Every format takes nesting up to the limit, and refuses more by naming it. Neither overflows a stack."""

import pytest
from confinement import messages, plan_confined, run_confined, verdicts
from helpers import dynamic

NEIGHBOUR = {"neighbour.sql": dynamic("neighbour", "SELECT id FROM raw")}
TABLE = dynamic("t", "SELECT id FROM raw")
DBT = {"dbt_project.yml": "name: shop\n"}
MODEL = "{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='wh') }}\n"


def selecting(before, middle, after):
    return lambda n: {"t.sql": dynamic("t", f"SELECT {before * n}{middle}{after * n} AS x FROM raw")}


def querying(before, middle, after):
    return lambda n: {"t.sql": dynamic("t", before * n + middle + after * n)}


def scripting(before, after):
    task = "CREATE TASK job WAREHOUSE = wh SCHEDULE = '5 minutes' AS BEGIN {}DELETE FROM raw; {} END;\n"
    return lambda n: {"t.sql": TABLE + task.format(before * n, after * n)}


def templating(start, before, middle, after, end):
    return lambda n: {"t.sql": "{% set a = 1 %}" + start + before * n + middle + after * n + end + "\n" + TABLE}


def terraform(value, rest=""):
    resource = f'resource "snowflake_execute" "t" {{\n  execute = "{TABLE.replace(chr(10), " ")} -- ${{local.x}}"\n}}\n'
    return {"main.tf": f"{resource}locals {{\n  x = {value}\n}}\n{rest}"}


def notebook(metadata):
    cell = f'{{"cell_type": "code", "metadata": {{"language": "sql", "x": {metadata}}}, "source": "{TABLE.replace(chr(10), " ")}"}}'
    return {"t.ipynb": f'{{"cells": [{cell}]}}'}


NESTINGS = {
    "brackets": selecting("(", "id", ")"),
    "calls": selecting("ABS(", "id", ")"),
    "sums": selecting("(1 + 2 * -", "id", ")"),
    "CASE": selecting("CASE WHEN id = 1 THEN ", "id", " END"),
    "NOT": selecting("NOT ", "id", ""),
    "signs": selecting("- ", "id", ""),
    "casts": selecting("", "id", "::INT"),
    "tests": selecting("", "id", " IS NULL"),
    "paths": selecting("", "id", "[0]"),
    "arrays": selecting("[", "id", "]"),
    "objects": selecting("{'a': ", "id", "}"),
    "lambdas": selecting("TRANSFORM(id, a -> ", "a", ")"),
    "windows": selecting("SUM(id) OVER (ORDER BY ", "id", ")"),
    "types": lambda n: {"t.sql": dynamic("t", f"SELECT id::{'ARRAY(' * n}INT{')' * n} AS x FROM raw")},
    "scalar subqueries": selecting("(SELECT ", "1", ")"),
    "derived tables": querying("SELECT id FROM (", "SELECT id FROM raw", ")"),
    "bracketed queries": querying("(", "SELECT id FROM raw", ")"),
    "CTEs": querying("WITH c AS (", "SELECT id FROM raw", ") SELECT id FROM c"),
    "unions": querying("SELECT id FROM raw UNION ALL (", "SELECT id FROM raw", ")"),
    "joins": lambda n: {"t.sql": dynamic("t", f"SELECT 1 AS x FROM {'(a CROSS JOIN ' * n}b{')' * n}")},
    "options": lambda n: {"t.sql": dynamic("t", "SELECT id FROM raw", f"TAG {'(' * n}a = 1{')' * n}")},
    "blocks": scripting("BEGIN ", "END; "),
    "IF": scripting("IF (TRUE) THEN ", "END IF; "),
    "loops": scripting("LOOP ", "END LOOP; "),
    "Jinja blocks": templating("", "{% if a %}", "", "{% endif %}", ""),
    "Jinja loops": templating("", "{% for b in 'c' %}", "", "{% endfor %}", ""),
    "Jinja brackets": templating("{% set b = ", "(", "a", ")", " %}"),
    "Jinja lists": templating("{% set b = ", "[", "a", "]", " %}"),
    "Jinja filters": templating("{% set b = ", "", "a", " | abs", " %}"),
    "Jinja operators": templating("{% set b = ", "", "a", " + 1", " %}"),
    "Jinja not": templating("{% set b = ", "not ", "a", "", " %}"),
    "dbt model": lambda n: DBT | {"models/t.sql": f"{MODEL}SELECT {{{{ {'(' * n}1{')' * n} }}}} AS id FROM raw"},
    "YAML lists": lambda n: {"dbt_project.yml": f"name: shop\nvars:\n  a: {'[' * n}{']' * n}\n", "models/t.sql": MODEL + "SELECT id FROM raw"},
    "YAML dashes": lambda n: {"dbt_project.yml": f"name: shop\nvars:\n  a:\n    {'- ' * n}b\n", "models/t.sql": MODEL + "SELECT id FROM raw"},
    "HCL brackets": lambda n: terraform("(" * n + "1" + ")" * n),
    "HCL lists": lambda n: terraform(f"length({'[' * n}{']' * n})"),
    "HCL operators": lambda n: terraform("1" + " + 1" * n),
    "HCL conditions": lambda n: terraform("true ? 1 : " * n + "2"),
    "HCL strings": lambda n: terraform('"${' * n + "1" + '}"' * n),
    "HCL blocks": lambda n: terraform("1", "a {\n" * n + "}\n" * n),
    "HCL references": lambda n: terraform("local.a0", "locals {\n" + "".join(f"  a{i} = local.a{i + 1}\n" for i in range(n)) + f"  a{n} = 1\n}}\n"),
    "notebook": lambda n: notebook('{"language": ' * n + "1" + "}" * n),
}  # fmt: skip


@pytest.mark.parametrize("name", NESTINGS)
def test_nesting_within_the_limit_is_read(workspace, name):
    workspace.write({f"project/{path}": text for path, text in NESTINGS[name](490).items()} | NEIGHBOUR)
    plan = plan_confined(workspace, "--jobs", "2")
    assert (set(verdicts(plan)), plan["coverage"]["failed"]) == ({"T", "NEIGHBOUR"}, 0), messages(plan)
    assert "limit" not in messages(plan)
    assert run_confined(workspace, "check", "--diff", "--unsafe").returncode in (0, 1)


@pytest.mark.parametrize("name", NESTINGS)
def test_nesting_past_the_limit_is_refused(workspace, name):
    workspace.write({f"project/{path}": text for path, text in NESTINGS[name](20_000).items()} | NEIGHBOUR)
    plan = plan_confined(workspace, "--jobs", "2")
    assert "limit of 500" in messages(plan)
    assert plan["coverage"]["failed"] >= 1
    assert verdicts(plan)["NEIGHBOUR"] == "INCREMENTAL"


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({"dtplan.toml": "a = " + "[" * 20_000}, ["plan"]),
        ({"dtplan.toml": "a = " + "{b = " * 20_000}, ["plan"]),
        ({"dtplan.toml": "a" + ".b" * 20_000 + " = 1"}, ["plan"]),
        ({"dtplan.toml": "[a" + ".b" * 20_000 + "]"}, ["plan"]),
        ({"accepted.json": "[" * 20_000 + "]" * 20_000}, ["check", "--baseline", "accepted.json"]),
        ({"tasks.json": '{"name": "A", "state": "started", "schedule": "", "predecessors": []}\n{"name": ' + "[" * 20_000}, ["health", "--from", "tasks.json"]),
    ],
    ids=["TOML lists", "TOML tables", "TOML keys", "TOML sections", "baseline", "export"],
)  # fmt: skip
def test_other_files_past_the_limit_are_refused(workspace, files, arguments):
    done = run_confined(workspace.write(files | NEIGHBOUR), *arguments)
    assert done.returncode == 2
    assert next(iter(files)) in done.stderr
    assert "500" in done.stderr
