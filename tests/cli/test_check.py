"""`check` and `explain`: what is said, how loudly, and with which exit code."""

import pytest
from helpers import dynamic, rules

CLOCK = "SELECT k, CURRENT_DATE AS d FROM t"
CHAIN = {
    "view.sql": "CREATE VIEW active AS\nSELECT k FROM t\nEXCEPT\nSELECT k FROM churned;",
    "root.sql": dynamic("db.marts.root", "SELECT k FROM active", "REFRESH_MODE = AUTO"),
    "below.sql": dynamic("db.marts.middle", "SELECT k FROM root") + dynamic("db.marts.leaf", "SELECT k FROM middle"),
}
CHAIN["view.sql"] = CHAIN["view.sql"].replace("active", "db.marts.active")


def loud(result):
    return [finding for finding in result["findings"] if finding["severity"] != "note"]


@pytest.mark.parametrize(
    ("query", "flags", "code"),
    [
        ("SELECT k FROM t", [], 0),
        (CLOCK, [], 1),
        (CLOCK, ["--fail-on", "error"], 0),
        ("SELECT k FROM t SAMPLE (1)", ["--fail-on", "error"], 1),
        ("SELECT k FROM t SAMPLE (1)", ["--fail-on", "never"], 0),
        ("SELECT SUM(n) AS n FROM t", [], 0),
        ("SELECT SUM(n) AS n FROM t", ["--strict"], 1),
    ],
)
def test_exit_codes(workspace, query, flags, code):
    workspace.write({"a.sql": dynamic("d", query)})
    assert workspace.run("check", *flags).returncode == code
    assert workspace.run("plan").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "missing"], "missing"),
        (["check", "--config", "missing.toml"], "missing.toml"),
        (["check", "--format", "xml"], "xml"),
        (["check", "--jobs", "none"], "--jobs"),
        (["check", "--var", "x"], "NAME=VALUE"),
        (["chekc"], "did you mean check?"),
        (["explain"], "TABLE"),
        (["check"], "--allow-empty"),
    ],
)
def test_what_cannot_be_done_exits_2(workspace, arguments, cause):
    done = workspace.write({"a.sql": "SELECT 1;"}).run(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr


def test_help_has_examples(workspace):
    for command in ("check", "plan", "explain", "rules"):
        assert f"EXAMPLES:\n  dtplan {command}" in workspace.run(command, "--help").stdout


def test_standard_input_and_variables(workspace):
    sql = dynamic("{{ db }}.s.d", "SELECT {{ column }} AS c FROM t")
    (finding,) = loud(workspace.json("check", "-", "--var", "db=prod", "--var", "column=RANDOM()", input=sql))
    assert (finding["object"], finding["line"], finding["column"], finding["end_column"]) == ("PROD.S.D", 2, 8, 20)


def test_a_chain_gives_one_finding_at_its_root(workspace):
    (finding,) = loud(workspace.write(CHAIN).json("check"))
    assert (finding["rule"], finding["object"], finding["file"], finding["line"]) == (
        "set-difference",
        "DB.MARTS.ROOT",
        "view.sql",
        3,
    )
    assert finding["affected"] == ["DB.MARTS.MIDDLE", "DB.MARTS.LEAF"]


def test_an_explicit_full_is_at_most_a_note(workspace):
    result = workspace.write(
        {"a.sql": dynamic("a", CLOCK, "REFRESH_MODE = FULL") + dynamic("b", "SELECT k FROM t", "REFRESH_MODE = FULL")}
    ).json("check")
    assert loud(result) == []
    assert [finding["object"] for finding in result["findings"] if finding["rule"] == "full-by-choice"] == ["B"]
    assert "full-by-choice" not in workspace.run("check").stdout
    assert "full-by-choice" in workspace.run("check", "--verbose").stdout


def test_repeats_of_a_rule_are_grouped(workspace):
    workspace.write({"a.sql": "".join(dynamic(f"d{i}", CLOCK) for i in range(30))})
    assert workspace.run("check").stdout.count("warning[clock-function]") == 1
    assert workspace.run("check", "--verbose").stdout.count("warning[clock-function]") == 30


def test_a_path_in_a_project_covers_what_it_affects(workspace):
    workspace.write({**CHAIN, "dtplan.toml": "", "other.sql": dynamic("other", CLOCK)})
    assert list(workspace.tables("view.sql")) == ["LEAF", "MIDDLE", "ROOT"]
    assert rules(loud(workspace.json("check", "other.sql"))) == ["clock-function"]


@pytest.mark.parametrize(
    ("sql", "left"),
    [
        ("-- dtplan: allow clock-function: wanted\n" + dynamic("d", CLOCK), []),
        (dynamic("d", "SELECT k,\n/* DTPLAN: allow clock-function: wanted */\nCURRENT_DATE AS d FROM t"), []),
        (
            dynamic("d", CLOCK).rstrip() + " -- dtplan: allow clock-function: wanted\n" + dynamic("e", CLOCK),
            ["clock-function"],
        ),
        (
            f"-- dtplan: allow clock-function: wanted\nCREATE VIEW v AS\n{CLOCK};\n" + dynamic("d", "SELECT k FROM v"),
            [],
        ),
        (
            " ".join(dynamic("d", CLOCK).split())
            + " -- dtplan: allow clock-function: wanted\n"
            + " ".join(dynamic("e", CLOCK).split()),
            ["clock-function"],
        ),
        ("USE SCHEMA s; -- dtplan: allow clock-function: wanted\n" + " ".join(dynamic("e", CLOCK).split()), []),
        ("-- dtplan: allow clock-function\n" + dynamic("d", CLOCK), ["waiver-invalid", "clock-function"]),
        ("-- dtplan: allow clock: wanted\n" + dynamic("d", CLOCK), ["waiver-invalid", "clock-function"]),
        ("-- dtplan: allow row-limit: wanted\n" + dynamic("d", CLOCK), ["waiver-unused", "clock-function"]),
    ],
)
def test_waivers(workspace, sql, left):
    findings = rules(workspace.write({"a.sql": sql}).json("check")["findings"])
    assert [rule for rule in findings if rule.startswith(("waiver", "clock"))] == left


def test_settings_move_a_rules_severity_and_overrule_a_function(workspace):
    workspace.write({"a.sql": dynamic("d", CLOCK), "dtplan.toml": '[rules]\nclock-function = "error"'})
    assert loud(workspace.json("check"))[0]["severity"] == "error"
    assert workspace.write({"dtplan.toml": '[rules]\nclock-function = "off"'}).run("check").returncode == 0
    assert (
        workspace.write({"dtplan.toml": '[functions]\ncurrent_date = "incremental"'}).tables()["D"]["verdict"]
        == "INCREMENTAL"
    )
    done = workspace.write({"dtplan.toml": '[rules]\nclock-funktion = "off"'}).run("check")
    assert done.returncode == 2
    assert "dtplan.toml:2" in done.stderr and "did you mean clock-function?" in done.stderr


def test_users_text_cannot_drive_the_terminal(workspace):
    text = workspace.write({"a.sql": dynamic('"a\x1b[2Jb"', CLOCK)}).run("check").stdout
    assert "\x1b" not in text and "a␛[2Jb" in text


def test_explain_follows_a_full_upstream_to_its_root(workspace):
    (cause,) = workspace.write(CHAIN).json("explain", "marts.leaf")["causes"]
    assert (cause["rule"], cause["table"], cause["file"]) == ("set-difference", "DB.MARTS.ROOT", "view.sql")
    assert [step["file"] for step in cause["trail"]] == ["below.sql", "below.sql", "root.sql", "root.sql"]
    assert "'FULL' REFRESH_MODE" in cause["snowflake_message"]
    assert workspace.json("explain", "ROOT")["drags_into_full"] == ["DB.MARTS.MIDDLE", "DB.MARTS.LEAF"]
    text = workspace.run("explain", "root").stdout
    for part in (
        "will refresh in FULL mode (certain)",
        "= instead:",
        "= catch:",
        "It drags 2 tables into FULL",
        "credits",
    ):
        assert part in text


@pytest.mark.parametrize(("reader", "severity", "failed"), [("other", "note", 0), ("{{ ref('v') }}", "warning", 1)])
def test_a_model_that_cannot_be_rendered_is_always_named(workspace, reader, severity, failed):
    config = (
        "{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='wh', refresh_mode='full') }}"
    )
    workspace.write({"dbt_project.yml": "name: shop", "models/v.sql": "select {{ missing.star() }} from t"})
    result = workspace.write({"models/d.sql": f"{config} select k from {reader}"}).json("check")
    (finding,) = [finding for finding in result["findings"] if finding["rule"] == "definition-unknown"]
    assert (finding["file"], finding["severity"], result["coverage"]["failed"]) == ("models/v.sql", severity, failed)


def test_a_table_that_would_be_full_anyway_is_not_said_to_be_dragged(workspace):
    joins = "SELECT a.id FROM a JOIN x ON x.id = a.id JOIN y ON y.id = a.id"
    root = dynamic("a", "SELECT id FROM t EXCEPT SELECT id FROM u")
    workspace.write({"p.sql": root + dynamic("b", joins) + dynamic("c", "SELECT id FROM b")})
    found = [(each["object"], each["rule"], each["affected"]) for each in loud(workspace.json("check"))]
    assert found == [("A", "set-difference", []), ("B", "complex-query", ["C"])]


@pytest.mark.parametrize(("months", "shrinks"), [("d, CURRENT_DATE()) < -3", False), ("CURRENT_DATE(), d) < 3", True)])
def test_months_between_subtracts_its_second_date(workspace, months, shrinks):
    sql = dynamic("a", "SELECT k, d FROM t", f"FROZEN WHERE (MONTHS_BETWEEN({months})")
    assert ("frozen-region-invalid" in rules(workspace.write({"a.sql": sql}).json("check")["findings"])) == shrinks


@pytest.mark.parametrize(("other", "confidence"), [("a INT, b INT", "certain"), ("a INT", "likely")])
def test_the_body_of_one_overload_among_several_is_not_certain(workspace, other, confidence):
    sql = f"CREATE FUNCTION g({other}) RETURNS INT AS 'a + 1';"
    sql += "CREATE FUNCTION g(a VARCHAR) RETURNS INT AS 'SELECT MAX(x) FROM u';"
    table = workspace.write(
        {"a.sql": sql + dynamic("a", "SELECT g(k) AS z FROM t", "REFRESH_MODE = INCREMENTAL")}
    ).tables()["A"]
    assert (table["verdict"], table["confidence"]) == ("REJECTED", confidence)


@pytest.mark.parametrize("is_text_first", [True, False])
@pytest.mark.parametrize(
    ("argument", "verdict", "confidence"),
    [
        ("k::INT", "INCREMENTAL", "certain"),
        ("g(k::INT)", "INCREMENTAL", "certain"),
        ("k::STRING", "REJECTED", "certain"),
        ("name", "REJECTED", "likely"),
        ("k::DATE", "REJECTED", "likely"),
        ("a => k::INT", "REJECTED", "likely"),
    ],
)
def test_the_types_of_the_arguments_choose_an_overload(workspace, is_text_first, argument, verdict, confidence):
    functions = [
        "CREATE FUNCTION g(a BIGINT) RETURNS INT LANGUAGE JAVASCRIPT IMMUTABLE AS 'return 1';",
        "CREATE FUNCTION g(a TEXT) RETURNS INT LANGUAGE JAVASCRIPT AS 'return 2';",
    ]
    sql = "CREATE TABLE t (k VARIANT, name VARCHAR);" + "".join(reversed(functions) if is_text_first else functions)
    sql += dynamic("a", f"SELECT k FROM t WHERE g({argument}) = 1", "REFRESH_MODE = INCREMENTAL")
    table = workspace.write({"a.sql": sql}).tables()["A"]
    assert (table["verdict"], table["confidence"]) == (verdict, confidence)


def test_a_function_may_be_called_without_its_schema(workspace):
    sql = "CREATE FUNCTION d.public.g(a INT) RETURNS INT AS 'SELECT MAX(x) FROM u';"
    sql += dynamic("d.s.a", "SELECT d..g(k) AS z FROM t", "REFRESH_MODE = INCREMENTAL")
    assert workspace.write({"a.sql": sql}).tables()["A"]["verdict"] == "REJECTED"
