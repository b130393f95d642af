"""Terraform, from .tf files and from `terraform show -json`."""

import json

import pytest
from styles_support import all_output, findings, rendered, text_at

MODULE = """
variable "name" {}
variable "settings" {
  type = object({ query = string, lag = optional(string, "2 hours") })
}
resource "snowflake_dynamic_table" "this" {
  database  = "SHOP"
  schema    = "MARTS"
  name      = upper(var.name)
  warehouse = "WH"
  dynamic "target_lag" {
    for_each = [var.settings.lag]
    content { maximum_duration = target_lag.value }
  }
  query = var.settings.query
}
output "name" { value = snowflake_dynamic_table.this.fully_qualified_name }
"""


def dynamic_table(name, query, extra=""):
    return f"""resource "snowflake_dynamic_table" "{name}" {{
  database = "DB"
  schema = "S"
  name = "{name}"
  warehouse = "WH"
  target_lag {{ maximum_duration = "4 hours" }}
  query = {query}
  {extra}
}}
"""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('"a\\"b $${x}"', 'a"b ${x}'),
        ("1 + 2 * 3 - 8 / 2", "3"),
        ('var.n > 2 && !false ? "big" : "small"', "big"),
        ('join(",", [for i, x in ["a", "b", "c"] : "${i}${upper(x)}" if x != "b"])', "0A,2C"),
        ('join("", keys({ for k, v in local.sizes : v => k }))', "12"),
        ('join(",", ["a"], [], ["b", "c"])', "a,b,c"),
        ('lookup(merge(local.sizes, { c = 3 }), "c", 0)', "3"),
        ('try(local.sizes.z, local.sizes["b"])', "2"),
        ('format("%s_%02d", trimsuffix("x.sql", ".sql"), var.n)', "x_03"),
        ('"%{ for x in [1, 2] }${x}%{ if x == 1 }+%{ endif }%{ endfor }"', "1+2"),
        ('join("", [{ a = "p" }, { a = "q" }][*].a)', "pq"),
        ("var.stored", "from tfvars"),
        ("var.unset", "{{unset}}"),
    ],
)
def test_expressions(workspace, expression, value):
    workspace.write(
        {
            "main.tf": dynamic_table("A", "\"select '${local.value}' from t\"")
            + f"locals {{\n  value = {expression} # note\n  sizes = {{\n a = 1\n b : 2,\n }}\n}}\n"
            + 'variable "n" { default = 3 }\nvariable "stored" { default = "no" }\nvariable "unset" {}\n',
            "terraform.tfvars": 'stored = "from tfvars"',
        }
    )
    assert f"select '{value}' from t" in rendered(workspace)


def test_a_name_may_be_the_word_default(workspace):
    table = dynamic_table("A", '"select id from t"').replace('"S"', '"default"').replace('"WH"', '"default"')
    row = workspace.write({"main.tf": table}).tables()["A"]
    assert (row["name"], row["verdict"] == "REJECTED") == ('DB."default".A', False)
    assert 'WAREHOUSE = "default"' in rendered(workspace)


def test_modules_for_each_files_and_references(workspace):
    workspace.write(
        {
            "modules/table/main.tf": MODULE,
            "sql/first.sql": "select id from raw.a\nintersect select id from raw.b",
            "sql/second.sql": "select id from raw.a",
            "reader.tftpl": "select id from ${source}",
            "main.tf": """
module "tables" {
  source   = "./modules/table"
  for_each = fileset("${path.module}/sql", "*.sql")
  name     = trimsuffix(each.value, ".sql")
  settings = { query = file("${path.module}/sql/${each.value}") }
}
"""
            + dynamic_table("Reader", 'templatefile("reader.tftpl", { source = module.tables["first.sql"].name })')
            + dynamic_table("OFF", '"select 1"', "count = 0"),
        }
    )
    tables = workspace.tables()
    assert {name: row["verdict"] for name, row in tables.items()} == {
        "FIRST": "FULL",
        "SECOND": "INCREMENTAL",
        "Reader": "FULL",
    }
    assert tables["Reader"]["upstream"] == ["SHOP.MARTS.FIRST"]
    assert tables["SECOND"]["target_lag"] == "2 hours"
    assert text_at(workspace, tables["FIRST"]["reasons"][0]) == "intersect"


def test_warehouses_streams_and_tasks(workspace):
    workspace.write(
        {
            "main.tf": """
resource "snowflake_warehouse" "w" {
  name           = "WH"
  warehouse_size = "small"
  auto_suspend   = -1
}
resource "snowflake_stream_on_table" "s" {
  database          = "DB"
  schema            = "S"
  name              = "CHANGES"
  table             = "\\"DB\\".\\"S\\".\\"Orders\\""
  append_only       = "true"
  show_initial_rows = "default"
}
resource "snowflake_task" "t" {
  database      = "DB"
  schema        = "S"
  name          = "LOAD"
  warehouse     = snowflake_warehouse.w.name
  started       = true
  sql_statement = "call load()"
  schedule { minutes = 5 }
}
"""
        }
    )
    assert rendered(workspace) == (
        "CREATE WAREHOUSE WH WAREHOUSE_SIZE = 'small'; "
        'CREATE STREAM DB.S.CHANGES ON TABLE DB.S."Orders" APPEND_ONLY = true; '
        "CREATE TASK DB.S.LOAD WAREHOUSE = WH SCHEDULE = '5 MINUTES' AS call load() ; ALTER TASK DB.S.LOAD RESUME;"
    )


@pytest.mark.parametrize(
    ("query", "cause"),
    [("data.http.x.body", "data.http.x.body"), ('file("gone.sql")', "gone.sql"), ("local.a", "loop")],
)
def test_a_query_that_is_not_known_says_why(workspace, query, cause):
    workspace.write({"main.tf": dynamic_table("A", query) + "locals {\n a = local.b\n b = local.a\n}"})
    row = workspace.tables()["A"]
    assert row["verdict"] == "UNKNOWN"
    assert cause in row["reasons"][0]["message"]


def test_broken_hcl_keeps_what_came_before(workspace):
    workspace.write({"main.tf": dynamic_table("A", '"select id from t"') + 'provider "x" {\n password = "hunter2\n}'})
    assert [(found["line"], found["message"]) for found in findings(workspace, "unreadable-file")] == [
        (11, "this is not valid HCL: this string is not closed")
    ]
    assert list(workspace.tables()) == ["A"]
    assert "hunter2" not in all_output(workspace)


def shown(key):
    def resource(kind, name, **values):
        return {"address": f"module.m.{kind}.{name}", "mode": "managed", "type": kind, "name": name, "values": values}

    common = {"database": "DB", "schema": "S", "warehouse": "WH", "target_lag": [{"maximum_duration": "1 hour"}]}
    resources = [
        resource("snowflake_user", "u", password="hunter2"),
        resource("snowflake_execute", "e", execute="CREATE USER u PASSWORD = 'hunter2'"),
        resource("snowflake_dynamic_table", "a", **common, comment="hunter2", query='select "é"\nfrom t limit 1'),
        resource("snowflake_dynamic_table", "b", **common),
    ]
    for entry in resources:
        entry["values"]["name"] = entry["name"].upper()
    return {
        "format_version": "1.2",
        "terraform_version": "1.9.0",
        key: {"root_module": {"child_modules": [{"resources": resources}]}},
        "resource_changes": [{"address": resources[3]["address"], "change": {"after_unknown": {"query": True}}}],
    }


@pytest.mark.parametrize("key", ["planned_values", "values"])
def test_json_is_read_and_its_secrets_are_not_echoed(workspace, key):
    workspace.write({"shown.json": json.dumps(shown(key))})
    tables = workspace.tables()
    assert text_at(workspace, tables["A"]["reasons"][0]).startswith("limit")
    assert "only after apply" in tables["B"]["reasons"][0]["message"]
    output = all_output(workspace)
    assert "module.m.snowflake_dynamic_table.b" in output
    assert "hunter2" not in output


def test_broken_json_gives_its_line_and_no_text(workspace):
    workspace.write({"plan.json": '{"terraform_version": "1.9.0",\n "password": "hunter2\n}'})
    assert [found["line"] for found in findings(workspace, "unreadable-file")] == [2]
    assert "hunter2" not in all_output(workspace)
