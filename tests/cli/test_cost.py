import csv
import io
import random

import pytest
from plans import EXACT, GB, Plan, loads, measured, table, warehouse

ENDS = ("low", "expected", "high")


@pytest.mark.parametrize(
    ("generation", "every", "credits"), [(1, "continuous", 720), (2, "continuous", 972), (1, "never", 0)]
)
def test_example_9_a_one_minute_table_never_sleeps(workspace, generation, every, credits):
    plan = Plan(workspace, warehouse(generation=generation) + table("a", "1 minute"), loads(every) + measured(a=5))
    assert plan.totals["credits_per_month"] == pytest.approx(dict.fromkeys(ENDS, credits))
    assert plan["A"]["ticks_per_month"] == 1800 * 30
    assert plan.warehouses["WH"]["kept_awake_by"] == (["A"] if credits else [])
    assert len(plan.findings("warehouse-never-sleeps")) == bool(credits)
    assert plan.totals["basis"] == "measurements"


@pytest.mark.parametrize(("suspend", "poll", "credits"), [(60, 0, 18.75), (60, 15, 22.27), (600, 0, 145.31)])
def test_example_10_an_hourly_table(workspace, suspend, poll, credits):
    sql = warehouse(options=f"AUTO_SUSPEND = {suspend}") + table("a", "1 hour")
    plan = Plan(workspace, sql, f"[model]\nsuspend_poll_seconds = {poll}\n" + loads() + measured(a=20))
    assert plan["A"]["refreshes_per_month"] == 843.75
    assert plan.credits == pytest.approx(credits, abs=0.005)


@pytest.mark.parametrize(
    ("reads", "on", "daily"), [("orders", "wh", 5.625), ("a", "wh", 6.875), ("orders", "wh2", 10.625)]
)
def test_example_11_tables_share_idle_time(workspace, reads, on, daily):
    sql = warehouse() + warehouse("wh2") + table("a", "10 minutes") + table("b", "10 minutes", reads, on)
    assert Plan(workspace, sql, EXACT + loads() + measured(a=20, b=30)).credits == pytest.approx(30 * daily)


@pytest.mark.parametrize(("kind", "total"), [("", 2260), ("TRANSIENT", 291.25)])
def test_example_12_full_rewrites_multiply_storage(workspace, kind, total):
    sql = table("a", "1 hour", options="REFRESH_MODE = FULL", kind=kind)
    plan = Plan(workspace, sql, loads() + '[tables.a]\nbytes = "10 GB"\n')
    parts = {"active": 10, "time_travel": 281.25, "fail_safe": total - 291.25, "total": total}
    assert plan["A"]["storage_bytes"] == pytest.approx({key: value * GB for key, value in parts.items()})
    assert len(plan.findings("full-refresh-storage")) == 1


def test_only_ticks_with_data_wake_the_warehouse(workspace):
    sql = warehouse() + table("a", "DOWNSTREAM") + table("b", "1 minute", "a")
    plan = Plan(workspace, sql, EXACT + loads("6 hours") + measured(a=5, b=5))
    assert plan["B"]["refreshes_per_month"] == 120
    assert plan.credits == pytest.approx(120 * 70 / 3600)


@pytest.mark.parametrize(
    ("options", "toml", "credits"),
    [
        ("AUTO_SUSPEND = 0 GENERATION = '1'", "", 720),
        ("AUTO_SUSPEND = NULL GENERATION = '2' WAREHOUSE_SIZE = 'X-Large'", '[account]\ncloud = "azure"', 720 * 20),
        ("AUTO_SUSPEND = 0 WAREHOUSE_TYPE = 'SNOWPARK-OPTIMIZED'", "", 720 * 6),
        ("AUTO_SUSPEND = 0 GENERATION = '1' MIN_CLUSTER_COUNT = 2 MAX_CLUSTER_COUNT = 2", "", 720 * 2),
        ("AUTO_SUSPEND = 0", "[warehouses.wh]\ncredits_per_hour = 0.5", 360),
        ("GENERATION = '1'", "[warehouses.wh]\nalways_on = true", 843.75 * 20 / 3600),
        ("GENERATION = '1'", '[warehouses.wh]\nsize = "medium"\nauto_suspend = 60', 4 * 18.75),
        ("GENERATION = '1' AUTO_SUSPEND = 60", "[warehouses.wh]\nauto_suspend = 600", 18.75),
        ("GENERATION = '1' AUTO_SUSPEND = 10", "", 843.75 * 60 / 3600),
    ],
)
def test_warehouses_are_priced_as_defined(workspace, options, toml, credits):
    sql = f"CREATE WAREHOUSE wh {options};" + table("a", "1 hour")
    assert Plan(workspace, sql, EXACT + loads() + measured(a=20) + toml).credits == pytest.approx(credits)


def test_an_adaptive_warehouse_is_not_priced(workspace):
    plan = Plan(workspace, "CREATE ADAPTIVE WAREHOUSE wh;" + table("a", "1 hour"))
    assert plan["A"]["credits_per_month"] is plan.warehouses["WH"]["credits_per_month"] is None
    assert plan["A"]["meets_target"] is True
    assert "an adaptive warehouse has no published rate" in " ".join(workspace.run("plan").stdout.split())


def test_adaptive_costs_no_more_than_full(workspace):
    def seconds(mode, changed):
        toml = loads("1 day") + f"rows = 1e9\nrows_changed_per_day = {changed}\n"
        sql = f"""CREATE DYNAMIC TABLE a TARGET_LAG = '1 day' WAREHOUSE = wh REFRESH_MODE = {mode} AS
                  SELECT x.id FROM orders x LEFT JOIN orders y ON x.id = y.id;"""
        return Plan(workspace, sql, toml)["A"]["refresh_seconds"]

    assert seconds("ADAPTIVE", 1000) == seconds("INCREMENTAL", 1000) < seconds("FULL", 1000)
    assert seconds("ADAPTIVE", 1e9) == seconds("FULL", 1e9) < seconds("INCREMENTAL", 1e9)


def test_guesses_are_named_with_the_widest_first(workspace):
    plan = Plan(workspace, warehouse() + table("a", "1 minute"))
    assert plan.totals["basis"] == "guesses"
    assert plan.document["assumptions"][0]["setting"].startswith('[sources."ORDERS"] loads_every')
    assert plan.totals["credits_per_month"]["low"] < 1
    assert Plan(workspace, table("a", "1 minute")).warehouses["WH"]["assumed"] is True


def test_a_budget_fails_check(workspace):
    Plan(workspace, warehouse() + table("a", "1 minute"), "[budget]\ncredits_per_month = 719")
    assert (workspace.run("check").returncode, workspace.run("plan").returncode) == (1, 0)
    workspace.write({"dtplan.toml": "[budget]\ncredits_per_month = 720"})
    assert workspace.run("check").returncode == 0


def random_project(seed):
    rng = random.Random(seed)
    sql, toml = "", ""
    for name in ("wh0", "wh1"):
        sql += warehouse(name, f"AUTO_SUSPEND = {rng.choice([0, 1, 60, 600])} MAX_CLUSTER_COUNT = {rng.randint(1, 3)}")
    for source in range(3):
        sql += table(f"t{source}", "DOWNSTREAM", f"s{source}", f"wh{source}")
        if rng.random() < 0.7:
            toml += loads(rng.choice(["continuous", "7 minutes", "1 day", "never"]), f"s{source}")
            toml += rng.choice(["", "rows = 1e4\n", "rows = 1e10\n"])
    for i in range(3, rng.choice([8, 20, 120])):
        lag = rng.choice(["DOWNSTREAM", "1 minute", "10 minutes", "1 hour", "1 day"])
        reads = f"t{rng.randrange(i if lag == '1 day' else 3)}"
        sql += table(f"t{i}", lag, reads, f"wh{rng.randrange(3)}", rng.choice(["", "", "REFRESH_MODE = FULL"]))
        toml += rng.choice(["", measured(**{f"t{i}": rng.choice([1, 30, 500])})])
    return sql, toml


@pytest.mark.parametrize("seed", range(20))
def test_ranges_are_ordered_and_shares_add_up(workspace, seed):
    plan = Plan(workspace, *random_project(seed))
    for name, site in plan.warehouses.items():
        tables = [each for each in plan.document["dynamic_tables"] if each["warehouse"] == name]
        shares = [each["credits_per_month"] for each in tables if each["credits_per_month"]]
        for end in ENDS:
            assert sum(share[end] for share in shares) == pytest.approx(site["credits_per_month"][end], abs=1e-5)
        for share in [*shares, site["credits_per_month"]]:
            assert 0 <= share["low"] <= share["expected"] <= share["high"]
        assert site["credits_per_month"]["expected"] <= 720 * site["credits_per_hour"] * site["peak_clusters"] + 1e-5
    assert plan.credits == pytest.approx(
        sum(site["credits_per_month"]["expected"] for site in plan.warehouses.values())
    )


def test_set_equals_editing_the_sql(workspace):
    toml = loads() + measured(a=20)
    edited = Plan(workspace, warehouse() + table("a", "1 hour"), toml)
    sql = warehouse(options="AUTO_SUSPEND = 600") + table("a", "10 minutes")
    changed = Plan(workspace, sql, toml, "--set", "tables.a.target_lag=1 hour", "--set", "wh.auto_suspend=60")
    assert changed.credits == edited.credits
    assert changed.document["what_if"]["credits_per_month_delta"]["expected"] == pytest.approx(edited.credits - 720)
    assert not changed.findings("warehouse-never-sleeps")
    assert "10 minutes -> 1 hour" in workspace.run("plan", "--set", "a.lag=1h").stdout


def test_set_scales_a_measured_time(workspace):
    def seconds(*assignments):
        sql = warehouse() + table("a", "1 hour", options="REFRESH_MODE = FULL")
        arguments = [word for assignment in assignments for word in ("--set", assignment)]
        return Plan(workspace, sql, loads() + "rows = 1e9\n" + measured(a=400), *arguments)["A"]["refresh_seconds"]

    assert seconds("warehouses.WH.size=MEDIUM") == pytest.approx(100, rel=0.01)
    assert seconds("sources.orders.rows=2e9") == pytest.approx(800, rel=0.01)
    assert seconds("a.mode=incremental") < 10
    assert seconds("wh.size=large", "a.refresh_seconds=7") == 7


def test_set_rereads_the_sql_for_a_variable(workspace):
    plan = Plan(workspace, table("a", "{{ lag }}"), '[variables]\nlag = "1 hour"', "--set", "variables.lag=10 minutes")
    assert plan["A"]["period_seconds"] == 384


def test_growth_says_where_a_target_breaks(workspace):
    sql = warehouse() + table("a", "10 minutes", options="REFRESH_MODE = FULL")
    growth = Plan(workspace, sql, loads() + "rows = 1e9\n" + measured(a=60), "--growth", "10,2,5").document["growth"]
    assert [(step["factor"], step["missed_targets"], len(step["breaks"])) for step in growth] == [
        (1, 0, 0),
        (2, 0, 0),
        (5, 1, 1),
        (10, 1, 0),
    ]
    assert growth[1]["credits_per_month"]["expected"] > growth[0]["credits_per_month"]["expected"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "a.lag"], "KEY=VALUE"),
        (["--set", "a.lag=soon"], "DOWNSTREAM"),
        (["--set", "tables.a.lagg=1h"], "did you mean `lag`"),
        (["--set", "b.mode=FULL"], "matches no dynamic table"),
        (["--set", "wh.size=huge"], "XSMALL, SMALL"),
        (["--growth", "2,-1"], "such as 2,5,10"),
    ],
)
def test_a_wrong_what_if_is_refused(workspace, arguments, message):
    done = workspace.write({"p.sql": table("a", "1 hour")}).run("plan", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_names_stay_text_in_csv_and_markdown(workspace):
    names = ["=1+1", "</script>", "a,b|c`*d*"]
    workspace.write({"p.sql": "".join(table(f'"{name}"', "1 hour") for name in names)})
    rows = list(csv.DictReader(io.StringIO(workspace.run("plan", "--format", "csv").stdout)))
    assert {row["table"] for row in rows} == {"'=1+1", *names[1:]}
    assert not any(cell.startswith(("=", '"=')) for row in rows for cell in row.values())

    markdown = workspace.run("plan", "--format", "markdown").stdout
    assert "</script>" not in markdown
    assert '| "&lt;/script&gt;" |' in markdown
    assert r'| "a,b\|c\`\*d\*" |' in markdown


def dbt_project(workspace, source_kind, config, settings):
    model = f"{{{{ config(materialized='dynamic_table', snowflake_warehouse='wh', {config}) }}}} select k from {{{{ ref('s') }}}}"
    source = f"{{{{ config(materialized='{source_kind}') }}}} select k from raw"
    files = {"dbt_project.yml": "name: shop", "models/s.sql": source, "models/d.sql": model, "dtplan.toml": settings}
    return workspace.write(files).tables()["D"]


def test_a_source_that_dbt_replaces_costs_a_rebuild_on_every_run(workspace):
    settings = '[project]\nruns_every = "1 hour"\n[sources.S]\nrows = 2_000_000_000\nloads_every = "1 hour"\n'
    kept, replaced = (
        dbt_project(workspace, kind, "target_lag='1 hour'", settings)["credits_per_month"]["expected"]
        for kind in ("incremental", "table")
    )
    assert replaced > 2 * kept


def test_dbt_refreshes_an_unscheduled_table_on_every_run(workspace):
    table = dbt_project(workspace, "incremental", "scheduler='DISABLE'", '[project]\nruns_every = "6 hours"\n')
    assert (table["state"], table["refreshes_per_month"]) == ("manual", 120)


@pytest.mark.parametrize(("volume", "kept"), [("'lake'", False), ("SNOWFLAKE_MANAGED", True)])
def test_iceberg_has_fail_safe_only_in_snowflakes_storage(workspace, volume, kept):
    sql = table("a", "1 hour", options=f"EXTERNAL_VOLUME = {volume}").replace("DYNAMIC", "DYNAMIC ICEBERG")
    assert (Plan(workspace, sql)["A"]["storage_bytes"]["fail_safe"] > 0) == kept
