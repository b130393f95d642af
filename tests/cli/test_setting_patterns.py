"""Patterns in the names of settings. The closest match wins, key by key."""

import itertools

import pytest
from helpers import dynamic
from plans import EXACT, Plan, table, warehouse

SOURCES = {"A": "shop.raw.orders", "B": "shop.raw.orders_hist", "C": "shop.crm.people", "D": "other.raw.clicks"}
SQL = warehouse() + "".join(table(f"m.{name}", "1 hour", source) for name, source in SOURCES.items())
CALIBRATION = "calibration_version = 1\n"


def spelt_out(workspace, **rows):
    toml = "".join(f'[sources."{SOURCES[name]}"]\nrows = {count}\n' for name, count in rows.items())
    return Plan(workspace, SQL, toml).document["dynamic_tables"]


def tables(workspace, toml, *arguments):
    return Plan(workspace, SQL, toml, *arguments).document["dynamic_tables"]


@pytest.mark.parametrize(
    ("pattern", "matched"),
    [
        ("*", "ABCD"),
        ("raw.*", "ABD"),
        ("SHOP.*.*", "ABC"),
        ("shop.RAW.*", "AB"),
        ("*_hist", "B"),
        ("orders*", "AB"),
        ("*.orders", "A"),
        ("*r*s", "A"),
        ("r*.*s", "AD"),
    ],
)
def test_a_pattern_is_the_same_as_naming_all_that_it_matches(workspace, pattern, matched):
    assert tables(workspace, f'[sources."{pattern}"]\nrows = 700\n') == spelt_out(
        workspace, **dict.fromkeys(matched, 700)
    )


def test_the_closest_wins_in_any_order(workspace):
    sections = [("*", 100), ("RAW.*", 2000), ("*_HIST", 30000), ("orders", 400000)]
    expected = spelt_out(workspace, A=400000, B=30000, C=100, D=2000)
    for order in itertools.permutations(sections):
        assert tables(workspace, "".join(f'[sources."{name}"]\nrows = {rows}\n' for name, rows in order)) == expected


def test_equally_close_patterns_do_not_depend_on_their_order(workspace):
    first, second = '[sources."O*"]\nrows = 100\n', '[sources."*S"]\nrows = 90000\n'
    assert tables(workspace, first + second) == tables(workspace, second + first)


def test_a_closer_name_overrules_only_its_own_keys(workspace):
    merged = '[sources.orders]\nrows = 5\n[sources."ord*s"]\nrows = 9\nloads_every = "1 day"\n'
    assert tables(workspace, merged) == tables(workspace, '[sources.orders]\nrows = 5\nloads_every = "1 day"\n')


def test_a_measurement_beats_a_pattern_and_loses_to_a_name(workspace):
    expected = spelt_out(workspace, A=5000, B=77, C=100, D=100)
    measured = '[sources."SHOP.RAW.ORDERS"]\nrows = 5000\n[sources."SHOP.RAW.ORDERS_HIST"]\nrows = 5000\n'
    workspace.write({"dtplan.calibration.toml": CALIBRATION + measured})
    assert tables(workspace, '[sources.orders_hist]\nrows = 77\n[sources."*"]\nrows = 100\n') == expected


def test_an_error_in_a_pattern_applies_to_times_given_by_name(workspace):
    known = EXACT + '[sources."*"]\nloads_every = "continuous"\n[tables."*"]\n'
    times = "".join(f"[tables.{name}]\nrefresh_seconds = 100\n" for name in SOURCES)
    apart = Plan(workspace, SQL, known + "refresh_seconds_error = 0.5\n" + times).totals["credits_per_month"]
    together = Plan(workspace, SQL, known + "refresh_seconds_error = 0.5\nrefresh_seconds = 100\n").totals
    assert apart == together["credits_per_month"]
    assert apart["high"] > apart["expected"]


def test_a_pattern_for_warehouses_fills_gaps_without_a_note(workspace):
    sql = warehouse(options="WAREHOUSE_SIZE = LARGE") + table("a", "1 hour") + table("b", "1 hour", on="other_wh")
    plan = Plan(workspace, sql, '[warehouses."*"]\nsize = "SMALL"\n')
    assert {name: each["size"] for name, each in plan.warehouses.items()} == {"WH": "LARGE", "OTHER_WH": "SMALL"}
    assert not plan.findings("warehouse-setting-conflict")


def test_a_pattern_for_tasks(workspace):
    task = "CREATE TASK {0} WAREHOUSE = wh SCHEDULE = '1 hour' AS CALL {0}();\nALTER TASK {0} RESUME;\n"
    sql = warehouse() + task.format("load_a") + task.format("load_b")
    named = Plan(workspace, sql, "[tasks.load_a]\nrun_seconds = 300\n[tasks.load_b]\nrun_seconds = 300\n").credits
    assert Plan(workspace, sql, '[tasks."load_*"]\nrun_seconds = 300\n').credits == named
    assert Plan(workspace, sql).credits != named


def test_set_takes_patterns(workspace):
    def after(*assignments):
        return Plan(workspace, SQL, "", *[word for each in assignments for word in ("--set", each)])

    assert after("sources.people.rows=5", "sources.*.rows=700").document["dynamic_tables"] == spelt_out(
        workspace, A=700, B=700, C=5, D=700
    )
    one_by_one = after("A.lag=5m", "B.lag=1d", "C.lag=1d", "D.lag=1d").document["dynamic_tables"]
    assert after("tables.A.lag=5m", "tables.*.lag=1d").document["dynamic_tables"] == one_by_one
    sql = table("a", "1 hour") + table("b", "1 hour", on="other_wh")
    plan = Plan(workspace, sql, '[warehouses.wh]\nsize = "SMALL"\n', "--set", "warehouses.*.size=LARGE")
    assert [each["size"] for each in plan.warehouses.values()] == ["LARGE", "LARGE"]
    assert not plan.findings("warehouse-setting-conflict")


def test_a_name_with_a_star_in_it_is_still_a_name(workspace):
    sql = warehouse() + table("a", "1 hour", '"X*"') + table("b", "1 hour", "xy")
    assumed = Plan(workspace, sql, '[sources."X*"]\nrows = 5\n').document["assumptions"]
    assert [each["object"] for each in assumed if "10 million" in each["message"]] == ["XY"]


@pytest.mark.parametrize(
    ("heading", "message"),
    [
        ('sources."STAGING.*"', "`STAGING.*` matches no source of a dynamic table; the project has "),
        ('sources."SHOP.*"', "did you mean SHOP.*.*?"),
        ('tables."*_X"', "`*_X` matches no dynamic table"),
        ('tasks."*"', "`*` matches no task; the project has none"),
        ('warehouses."BIG*"', "`BIG*` matches no warehouse"),
    ],
)
def test_a_pattern_that_matches_nothing_is_refused(workspace, heading, message):
    done = workspace.write({"p.sql": SQL, "dtplan.toml": f"\n[{heading}]\n"}).run("plan")
    assert done.returncode == 2
    assert "dtplan.toml:2" in done.stderr
    assert message in done.stderr


def test_a_value_may_hold_an_equals_sign(workspace):
    workspace.write({"a.sql": dynamic("a", "SELECT id FROM t WHERE {{ test }}")})
    assert "FULL" not in workspace.run("plan", "--set", "variables.test=id=1").stdout
    assert "FULL" in workspace.run("plan", "--set", "variables.test=id=RANDOM()").stdout


def test_a_transient_table_cannot_be_given_a_long_retention(workspace):
    workspace.write({"a.sql": dynamic("a", "SELECT id FROM t")})
    done = workspace.run("plan", "--set", "tables.a.retention_days=30", "--set", "tables.a.transient=true")
    assert (done.returncode, "`A` is transient, so it allows only 0 or 1" in done.stderr) == (2, True)
    assert (
        workspace.run("plan", "--set", "tables.a.retention_days=1", "--set", "tables.a.transient=true").returncode == 0
    )
    patterns = [("--set", f"tables.*.retention_days={days}", "--set", "tables.a.transient=true") for days in (1, 30)]
    assert len({workspace.tables(*given)["A"]["storage_bytes"]["time_travel"] for given in patterns}) == 1
