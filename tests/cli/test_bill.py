"""The bill as it is presented: all in, by cadence, month by month, and for several values of a key."""

import csv
import re

import pytest
from plans import EXACT, Plan, loads, measured, report_data, table, warehouse

ENDS = ("low", "expected", "high")
PAIR = warehouse() + table("a", "10 minutes") + table("b", "1 hour", "refunds")


def words(done):
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def asking(mode, select="AI_COMPLETE('m', body) AS gist", reads="orders"):
    return warehouse() + table("a", "1 hour", reads, options=f"REFRESH_MODE = {mode}").replace(
        "SELECT id", f"SELECT {select}"
    )


NOTES = loads("1 day") + "rows = 1000\nrows_changed_per_day = 10\n"


def test_the_total_is_the_sum_of_its_parts(workspace):
    totals = Plan(workspace, asking("FULL"), "[tables.a]\nai_credits_per_call = 1e-6\n").totals
    parts = ("credits_per_month", "billed_cloud_services_credits_per_month", "ai_credits_per_month")
    assert totals["ai_credits_per_month"]["low"] > 0
    for end in ENDS:
        dollars = 3 * sum(totals[part][end] for part in parts) + totals["storage_dollars_per_month"][end]
        assert totals["all_in_dollars_per_month"][end] == pytest.approx(dollars)


@pytest.mark.parametrize(("mode", "calls"), [("FULL", 30_000), ("INCREMENTAL", 300), ("ADAPTIVE", 300)])
def test_ai_calls_are_counted(workspace, mode, calls):
    plan = Plan(workspace, asking(mode), NOTES)
    assert plan["A"]["ai_calls_per_month"]["expected"] == pytest.approx(calls, rel=0.02)
    assert (plan["A"]["ai_credits_per_month"], plan.totals["tables_with_unpriced_ai"]) == (None, 1)
    assert len(plan.findings("full-refresh-repeats-ai")) == (mode == "FULL")
    assert re.search(r"Total: [^-]* It leaves out the AI calls of 1 table", words(workspace.run("plan")))


@pytest.mark.parametrize(
    ("before", "select", "reads", "calls"),
    [
        ("", "SNOWFLAKE.CORTEX.SENTIMENT(body) AS x, AI_CLASSIFY(body, ['a']) AS y", "orders", 60_000),
        ("", "id", "orders WHERE AI_FILTER(body)", 30_000),
        ("", "AI_SENTIMENT(body) AS x", "orders WHERE id > 0", 15_000),
        ("", "AI_SENTIMENT(body) AS x", "(SELECT body FROM orders LIMIT 10)", 300),
        ("CREATE VIEW v AS SELECT AI_SENTIMENT(body) AS x FROM orders;", "x", "v", 30_000),
        ("CREATE VIEW v AS SELECT body FROM orders;", "AI_SENTIMENT(body) AS x", "v", 30_000),
        ("CREATE FUNCTION f(t TEXT) RETURNS TEXT AS 'AI_COMPLETE(t, t)';", "f(body) AS x", "orders", 30_000),
        ("", "SNOWFLAKE.CORTEX.COUNT_TOKENS('m', body) AS x", "orders", None),
        ("", "UPPER(body) AS x", "orders", None),
    ],
)
def test_ai_calls_follow_the_rows(workspace, before, select, reads, calls):
    counted = Plan(workspace, before + asking("FULL", select, reads), NOTES)["A"]["ai_calls_per_month"]
    assert (counted and counted["expected"]) == (calls and pytest.approx(calls, rel=0.02))


@pytest.mark.parametrize(
    ("setting", "credits", "is_sure"),
    [
        ("ai_credits_per_call = 0.001", 30, True),
        ("ai_tokens_per_call = 500\nai_credits_per_million_tokens = 2", 30, True),
        ("ai_tokens_per_call = 500", 22.5, False),
    ],
)
def test_a_setting_prices_ai_calls(workspace, setting, credits, is_sure):
    totals = Plan(workspace, asking("FULL"), f"{NOTES}[tables.a]\n{setting}\n").totals
    priced = totals["ai_credits_per_month"]
    assert priced["expected"] == pytest.approx(credits, rel=0.02)
    assert (priced["high"] < 1.05 * priced["low"], totals["tables_with_unpriced_ai"]) == (is_sure, 0)
    assert "leaves out" not in words(workspace.run("plan"))


def test_each_cadence_gives_the_bill_that_its_setting_would(workspace):
    known = loads("1 day", "refunds")
    rows = Plan(workspace, PAIR, known).document["by_cadence"]
    assert [row["loads_every"] for row in rows] == ["continuous", "15 minutes", "1 hour", "1 day"]
    text = words(workspace.run("plan"))
    assert text.index("15 minutes") < text.index("Total:")
    for row in rows:
        plan = Plan(workspace, PAIR, known + loads(row["loads_every"]))
        assert (row["totals"], plan.document["by_cadence"]) == (plan.totals, [])


def test_each_value_of_a_sweep_gives_the_bill_that_set_would(workspace):
    rows = Plan(workspace, PAIR, loads(), "--sweep", "tables.a.lag=10m, 1h,30s").document["sweep"]
    assert [row["value"] for row in rows] == ["10m", "1h", "30s"]
    for row in rows:
        assert row["totals"] == Plan(workspace, PAIR, loads(), "--set", f"a.lag={row['value']}").totals
    changes = [[(each["table"], each["after"]["verdict"]) for each in row["changes"]] for row in rows]
    assert changes == [[], [("A", "INCREMENTAL")], [("A", "REJECTED")]]
    done = workspace.run("plan", "--sweep", "a.lag=10m,1h,30s")
    assert "A is REJECTED" in done.stdout
    assert done.stdout.count("\n") < 16
    lines = list(
        csv.DictReader(workspace.run("plan", "--sweep", "a.lag=10m,1h", "--format", "csv").stdout.splitlines())
    )
    assert float(lines[1]["credits_per_month_expected"]) == pytest.approx(
        rows[1]["totals"]["credits_per_month"]["expected"]
    )


def test_a_variable_can_be_swept(workspace):
    sql = warehouse() + table("a", "{{ lag }}")
    rows = Plan(workspace, sql, '[variables]\nlag = "1 hour"\n', "--sweep", "variables.lag=1 hour,2 hours").document[
        "sweep"
    ]
    assert [[each["after"]["effective_lag_seconds"] for each in row["changes"]] for row in rows] == [[], [7200]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "a.lag=1h,4h,12h"], "--sweep a.lag=1h,4h,12h"),
        (["--set", "a.lag=1d,12h,30m"], "--sweep"),
        (["--set", "a.lag=1 hour, 4 hours"], "--sweep"),
        (["--set", "a.lag=1h 4h"], "a duration"),
        (["--set", "wh.size=S,M"], "--sweep"),
        (["--sweep", "a.lag"], "a key and up to 50 values"),
        (["--sweep", "a.lag=1h,,2h"], "a key and up to 50 values"),
        (["--sweep", "a.lag=1h,soon"], "--sweep a.lag=soon"),
        (["--months", "0"], "from 1 to 120"),
        (["--monthly-growth", "0.1"], "write it with %"),
        (["--months", "120", "--monthly-growth", "50%"], "a million times"),
    ],
)
def test_what_could_be_misread_is_refused(workspace, arguments, cause):
    done = workspace.write({"p.sql": PAIR}).run("plan", *arguments)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_lag_as_snowflake_shows_it_is_one_value(workspace):
    assert Plan(workspace, PAIR, "", "--set", "a.lag=1 minute, 30 seconds")["A"]["effective_lag_seconds"] == 90


def test_a_shift_in_another_tables_share_is_no_change(workspace):
    toml = EXACT + loads() + loads(source="refunds") + measured(a=20, b=20)
    before = Plan(workspace, PAIR, toml)
    after = Plan(workspace, PAIR, toml, "--set", "a.lag=4h")
    assert after["B"]["credits_per_month"]["expected"] > 1.5 * before["B"]["credits_per_month"]["expected"]
    assert [change["after"]["table"] for change in after.document["what_if"]["changes"]] == ["A"]
    text = workspace.run("plan", "--set", "a.lag=4h").stdout
    assert [line.split()[0] for line in text.splitlines() if re.match(r"(A|B|WH) ", line)] == ["A", "WH"]


def test_a_forecast_names_the_month_in_which_each_thing_breaks(workspace):
    sql = warehouse() + table("a", "10 minutes", options="REFRESH_MODE = FULL")
    toml = loads() + "rows = 1e8\n[budget]\ncredits_per_month = 400\n"
    plan = Plan(workspace, sql, toml, "--months", "7", "--monthly-growth", "50%")
    months = plan.document["forecast"]
    assert [(month["month"], month["factor"]) for month in months] == [(i + 1, pytest.approx(1.5**i)) for i in range(7)]
    assert months[0]["totals"] == plan.totals
    credits = [month["totals"]["credits_per_month"]["expected"] for month in months]
    [overspent] = [month["month"] for month in months if month["breaks_budget"]]
    assert credits[overspent - 2] <= 400 < credits[overspent - 1]
    [late] = [month["month"] for month in months if month["breaks"]]
    assert [month["missed_targets"] for month in months] == [0] * (late - 1) + [1] * (8 - late)
    quarters = [(quarter["months"], quarter["credits"]["expected"]) for quarter in plan.document["forecast_quarters"]]
    assert quarters == [(len(credits[i : i + 3]), pytest.approx(sum(credits[i : i + 3]))) for i in (0, 3, 6)]
    text = words(workspace.run("plan", "--months", "7", "--monthly-growth", "50%"))
    assert f"In month {overspent}, the compute exceeds the budget" in text
    assert f"In month {late}, `A` lags" in text


def test_the_report_shows_before_and_after(workspace):
    before = Plan(workspace, PAIR).credits
    after = Plan(workspace, PAIR, "", "--set", "a.lag=4h").credits
    page = workspace.run("report", "-o", "-", "--set", "a.lag=4h").stdout
    data = report_data(page)
    bills, tables, _ = data["what_if"]["grids"]
    assert [float(row[1]) for row in bills["rows"]] == [float(f"{credits:.2g}") for credits in (before, after)]
    assert "10 minutes -> 4 hours" in tables["rows"][0]


@pytest.mark.parametrize("reads", ["orders JOIN refunds USING (id)", "refunds JOIN orders USING (id)"])
@pytest.mark.parametrize(("orders", "refunds"), [("1 day", "continuous"), ("continuous", "1 day")])
def test_one_continuous_source_gives_every_tick_data(workspace, reads, orders, refunds):
    sql = warehouse() + table("a", "10 minutes", reads)
    both = Plan(workspace, sql, measured(a=10) + loads() + loads(source="refunds"))
    one = Plan(workspace, sql, measured(a=10) + loads(orders) + loads(refunds, "refunds"))
    assert one.credits == pytest.approx(both.credits)


def loader(body="INSERT INTO clean SELECT id FROM changes", when="WHEN SYSTEM$STREAM_HAS_DATA('changes')"):
    return (
        "CREATE TABLE orders (id INT);\nCREATE TABLE clean (id INT);\nCREATE STREAM changes ON TABLE orders;\n"
        f"CREATE TASK t WAREHOUSE = wh SCHEDULE = '5 MINUTES' {when} AS {body};\nALTER TASK t RESUME;\n"
    )


def test_the_range_holds_each_cadence_behind_a_task(workspace):
    sql = warehouse() + loader() + table("a", "10 minutes", "clean")
    plan = Plan(workspace, sql)
    whole = plan.totals["credits_per_month"]
    assert len(plan.document["by_cadence"]) == 4
    for row in plan.document["by_cadence"]:
        credits = row["totals"]["credits_per_month"]
        assert whole["low"] <= credits["low"] * 1.001
        assert credits["high"] <= whole["high"] * 1.001
        by_hand = Plan(workspace, sql, loads(row["loads_every"]))
        assert credits == pytest.approx(by_hand.totals["credits_per_month"])


def test_a_task_with_no_when_loads_at_every_run_at_the_low_end_too(workspace):
    sql = warehouse() + loader(when="") + table("a", "10 minutes", "clean")
    low = Plan(workspace, sql).totals["credits_per_month"]["low"]
    assert low == pytest.approx(Plan(workspace, sql, loads("5 minutes", "clean")).totals["credits_per_month"]["low"])


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("INSERT INTO clean SELECT SNOWFLAKE.CORTEX.SENTIMENT(id) FROM changes", 1),
        ("UPDATE clean SET id = ai_complete('m', id)", 1),
        ("CREATE OR REPLACE TABLE clean AS SELECT AI_COMPLETE('m', id) AS id FROM orders", 1),
        ("INSERT INTO clean SELECT id FROM above", 1),
        ("CALL ask()", 1),
        ("INSERT INTO clean SELECT AI_COUNT_TOKENS('m', id) FROM changes", 0),
        ("CREATE OR REPLACE VIEW later AS SELECT AI_COMPLETE('m', id) AS id FROM orders", 0),
        ("INSERT INTO clean SELECT id AS ai_complete FROM changes", 0),
    ],
)
def test_the_ai_calls_of_a_task_are_said_to_be_left_out(workspace, body, count):
    others = (
        "CREATE VIEW gists AS SELECT AI_COMPLETE('m', id) AS id FROM orders;\n"
        "CREATE VIEW above AS SELECT id FROM gists;\n"
        "CREATE PROCEDURE ask() RETURNS INT LANGUAGE SQL AS $$ BEGIN "
        "INSERT INTO clean SELECT AI_COMPLETE('m', id) FROM orders; END $$;\n"
    )
    assert Plan(workspace, warehouse() + loader(body, "") + others).totals["tasks_with_unpriced_ai"] == count
    assert words(workspace.run("plan")).count("the task `T` calls an AI function") == count
