"""Template syntaxes in loose scripts, and the plain SQL that looks like them."""

import os

import pytest
from styles_support import all_output, findings, rendered, scripts, table, text_at

SYNTAXES = ["{{ db }}", "{{db|upper}}", "<% db %>", "<% ctx.env.db %>", "&{db}", "&db", "${db}", "{db}"]

PLAIN = [
    "SELECT {'a': {'b': 1}}, {}, {*} FROM t;",
    r"SELECT 'R&D', 'a&&b', '\d{3}', '\p{L}', '{name}', '{{1,2},{3}}', '{%\"x\"%}', 'a<%' FROM t;",
    "-- {{ not closed, ${x}, {% if\n/* &x <% y %> */ SELECT 1;",
    "CREATE FUNCTION f() RETURNS TEXT LANGUAGE JAVASCRIPT AS $$ return `${x}` && {{ a }}; $$;",
    "CREATE PROCEDURE p() RETURNS TEXT LANGUAGE PYTHON AS $$ return f'{{ x }} {y}' $$;",
    "SELECT 1 WHERE a\n!= b;",
    'SELECT "R&D", "P&L" FROM t;',
]


@pytest.mark.parametrize("written", SYNTAXES)
def test_a_placeholder_is_opaque_until_it_is_bound(workspace, written):
    workspace.write({"a.sql": table(f"{written}.s.a", f"SELECT id FROM {written}.s.t LIMIT 1")})
    row = workspace.tables()["A"]
    assert row["name"] == "{{db}}.S.A"
    assert text_at(workspace, row["reasons"][0]).startswith("LIMIT")
    assert workspace.tables("--var", "db=a_long_name")["A"]["name"] == "A_LONG_NAME.S.A"


@pytest.mark.parametrize("written", SYNTAXES)
def test_a_placeholder_may_be_the_lag(workspace, written):
    workspace.write({"a.sql": table("a", lag=written)})
    assert workspace.tables()["A"]["effective_lag_seconds"] is None
    assert workspace.tables("--var", "db=2 hours")["A"]["effective_lag_seconds"] == 7200


@pytest.mark.parametrize("sql", PLAIN)
def test_plain_sql_is_unharmed(workspace, sql):
    assert scripts(workspace.write({"a.sql": sql}))[0]["sql"] == sql
    assert findings(workspace, "broken-template") == []


def test_a_guessed_condition_is_named_and_lowers_the_confidence(workspace):
    workspace.write({"a.sql": table("a", "SELECT id FROM t {% if env == 'dev' %}LIMIT 9{% endif %}")})
    row = workspace.tables()["A"]
    assert (row["verdict"], row["confidence"]) == ("INCREMENTAL", "likely")
    assert [text_at(workspace, found) for found in findings(workspace, "unbound-condition")] == ["env == 'dev'"]
    assert workspace.tables("--var", "env=dev")["A"]["verdict"] == "FULL"


def test_a_definition_behind_an_unbound_condition_is_still_checked(workspace):
    workspace.write({"a.sql": "{% if wanted %}" + table("a") + "{% endif %}"})
    assert list(workspace.tables()) == ["A"]
    assert list(workspace.tables("--var", "wanted=false")) == []


def test_a_loop_over_grants_is_no_cause_for_doubt(workspace):
    workspace.write({"a.sql": table("a") + "{% for r in roles %}GRANT SELECT ON a TO ROLE {{ r }};{% endfor %}"})
    assert findings(workspace, "unbound-condition") == []


@pytest.mark.parametrize(
    ("inside", "notes"),
    [
        ("GRANT r TO ROLE q; {% else %} USE SCHEMA s;", 1),
        ("GRANT r TO ROLE q; SET n = 1;", 1),
        ("INSERT INTO log VALUES ('a;b', 'it''s'); {# why; not #} CALL p(/* a; b */);", 0),
        ("INSERT INTO log VALUES ('it\\'s; so', $$a; b$$);", 0),
        ("INSERT INTO log VALUES ('it\\'s'); USE SCHEMA s; INSERT INTO log VALUES ('it\\'s');", 1),
        ("GRANT r TO ROLE q; {% else %} REVOKE r FROM ROLE q; -- no more\n", 0),
    ],
)
def test_every_statement_under_a_guessed_condition_counts(workspace, inside, notes):
    workspace.write({"a.sql": "{% if flag %}" + inside + "{% endif %}" + table("a")})
    assert len(findings(workspace, "unbound-condition")) == notes


@pytest.mark.parametrize("spec", [",", "=9", ".2"])
def test_a_format_that_is_not_known_gives_a_placeholder(workspace, spec):
    workspace.write({"a.sql": "{% if true %}SELECT {{ '{:" + spec + "}'.format(2550.5) }};{% endif %}"})
    assert scripts(workspace)[0]["sql"] == "SELECT {{format}};"


def test_render_hides_no_column(workspace):
    sql = (
        """SELECT 1 FROM a JOIN b ON a.master_key = b.master_key AND a.token = "T" AND a.token = $t AND a.token = '';"""
    )
    assert scripts(workspace.write({"a.sql": sql}))[0]["sql"] == sql


def test_broken_jinja_falls_back_to_substitution(workspace):
    workspace.write({"a.sql": table("{{ db }}.s.a") + "{% if x %}\n" + table("b")})
    assert sorted(workspace.tables()) == ["A", "B"]
    (found,) = findings(workspace, "broken-template")
    assert (found["line"], "endif" in found["message"]) == (2, True)


def test_an_unknown_macro_that_stands_for_statements_is_reported(workspace):
    workspace.write({"a.sql": "{{ make_tables('x') }}\n" + table("a")})
    assert list(workspace.tables()) == ["A"]
    assert "make_tables" in findings(workspace, "broken-template")[0]["message"]


def test_snowsql_commands(workspace):
    workspace.write(
        {
            "main.sql": "!set variable_substitution=true\n!define Area=core\n!source sql/part.sql\n"
            "SELECT '&area && R&D';>\n!set sql_delimiter=/\nSELECT 4 / 2\n/\n",
            "sql/part.sql": "USE SCHEMA &{AREA}",
        }
    )
    assert rendered(workspace) == "USE SCHEMA core ; SELECT 'core & R&D'; SELECT 4 / 2 ;"


@pytest.mark.parametrize("include", ["!source {}\n", "{{% include '{}' %}}\n"])
def test_a_loop_of_includes_ends_with_a_message(workspace, include):
    workspace.write({"a.sql": include.format("b.sql") + table("a"), "b.sql": include.format("a.sql") + table("b")})
    assert sorted(workspace.tables()) == ["A", "B"]
    assert "loop" in findings(workspace, "broken-template")[0]["message"]


@pytest.mark.parametrize("include", ["!source ../outside.txt\n", "{% include '../outside.txt' %}"])
def test_nothing_outside_the_project_is_included(workspace, include):
    workspace.write({"project/a.sql": include + table("a"), "outside.txt": "SELECT 'elsewhere';"})
    assert "elsewhere" not in all_output(workspace, "project")
    assert "not in the project" in findings(workspace, "broken-template", "project")[0]["message"]


def test_the_environment_is_read_but_not_its_secrets(workspace):
    workspace.write({"a.sql": table("{{ env_var('AREA') }}.{{ env_var('API_TOKEN') }}_{{ env_var('DB_PASS') }}")})
    output = all_output(workspace, env={**os.environ, "AREA": "core", "API_TOKEN": "hunter2", "DB_PASS": "hunter2"})
    assert "CORE.{{API_TOKEN}}" in output
    assert "hunter2" not in output.lower()


@pytest.mark.parametrize(
    "template",
    [
        "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
        "{% set x = 'ab' * 10**9 %}",
        "{% for i in range(10**12) %}{% endfor %}",
        "{% set s = 'x' * 10**7 %}{% for i in range(10**5) %}{% set t = s ~ i %}{% endfor %}",
        "{% set x = " + "(" * 600 + "1" + ")" * 600 + " %}",
        "{% if 1 %}" * 600 + "{% endif %}" * 600,
    ],
    ids=["recursion", "size", "range", "steps", "brackets", "blocks"],
)
def test_templates_are_bounded(workspace, template):
    workspace.write({"a.sql": template, "b.sql": table("b")})
    assert "limit" in findings(workspace, "broken-template")[0]["message"]
    assert list(workspace.tables()) == ["B"]
