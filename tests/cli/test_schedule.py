import pytest
from helpers import dynamic
from plans import EXACT, Plan, loads, measured, table, warehouse


@pytest.mark.parametrize(
    ("a", "b", "lags", "verdict"),
    [
        ("DOWNSTREAM", "10 minutes", (600, 600), "INCREMENTAL"),
        ("5 minutes", "10 minutes", (300, 600), "INCREMENTAL"),
        ("10 minutes", "DOWNSTREAM", (600, None), "INCREMENTAL"),
        ("DOWNSTREAM", "DOWNSTREAM", (None, None), "INCREMENTAL"),
        ("1 hour", "10 minutes", (3600, 600), "REJECTED"),
    ],
)
def test_example_5_lags_of_a_chain(workspace, a, b, lags, verdict):
    plan = Plan(workspace, table("a", a) + table("b", b, "a"))
    assert (plan["A"]["effective_lag_seconds"], plan["B"]["effective_lag_seconds"]) == lags
    assert plan["B"]["verdict"] == verdict
    dead = plan.findings("downstream-never-refreshes")
    assert [(each["severity"], each["confidence"]) for each in dead] == [("warning", "likely")] * lags.count(None)


def test_example_6_the_shortest_consumer_governs_except_through_a_boundary(workspace):
    def plan(reads):
        return Plan(workspace, table("a", "DOWNSTREAM") + table("b", "10 minutes", reads) + table("c", "1 hour", reads))

    direct = plan("a")["A"]
    assert (direct["effective_lag_seconds"], direct["lag_driver"], direct["period_seconds"]) == (600, "B", 384)
    wrapped = plan("DYNAMIC_TABLE_REFRESH_BOUNDARY(a)")["A"]
    assert (wrapped["effective_lag_seconds"], wrapped["refreshes_per_month"]) == (None, 0)


@pytest.mark.parametrize(
    ("seconds", "gap"), [(223, 384), (404, 768), (474, 768), (1038, 1536), (2341, 3072), (4717, 6144)]
)
def test_example_8_a_long_refresh_skips_ticks(workspace, seconds, gap):
    plan = Plan(workspace, table("a", "10 minutes") + table("b", "10 minutes", "a"), measured(a=seconds))
    for name in "AB":
        assert (plan[name]["period_seconds"], plan[name]["interval_seconds"]) == (384, gap)
        assert plan[name]["meets_target"] is False
    assert "it waits for `A`" in plan.findings("lag-unreachable")[1]["message"]


def test_a_period_is_halved_when_that_meets_the_target(workspace):
    sql = warehouse() + table("a", "13 minutes") + table("b", "13 minutes", "a")
    plan = Plan(workspace, sql, EXACT + loads() + measured(a=1, b=20))
    assert [plan[name]["period_seconds"] for name in "AB"] == [384, 384]
    assert (plan["B"]["peak_lag_seconds"], plan["B"]["meets_target"]) == (405, True)
    assert plan.totals["credits_per_month_without_halving"] == pytest.approx(plan.credits / 2)


def test_a_cycle_is_rejected_with_its_path(workspace):
    sql = table("a", "1 hour", "c") + table("b", "1 hour", "a") + table("c", "1 hour", "b") + table("d", "1 hour", "c")
    plan = Plan(workspace, sql)
    assert [plan[name]["verdict"] == "REJECTED" for name in "ABCD"] == [True, True, True, False]
    assert plan["A"]["reasons"][0]["message"].endswith("A -> C -> B -> A")
    assert plan["A"]["credits_per_month"] is None
    assert plan.totals["unpriced_tables"] == 3


def test_a_wrong_lag_is_placed_at_its_option(workspace):
    sql = (
        table("a", "1 hour") + table("b", "DOWNSTREAM", "a") + table("c", "10 minutes", "b") + table("d", "59 seconds")
    )
    plan = Plan(workspace, sql)
    assert (plan["C"]["verdict"], plan["C"]["confidence"]) == ("REJECTED", "likely")
    reason = plan["D"]["reasons"][0]
    assert reason["rule"] == "lag-too-short"
    assert sql.splitlines()[3][reason["column"] - 1 : reason["end_column"] - 1] == "TARGET_LAG = '59 seconds'"


def test_suspension_spreads_down_and_asks_for_nothing(workspace):
    sql = table("a", "DOWNSTREAM") + table("b", "1 hour", "a") + table("c", "1 hour", "b")
    plan = Plan(workspace, sql + "ALTER DYNAMIC TABLE b SUSPEND;")
    assert [plan[name]["state"] for name in "ABC"] == ["active", "suspended", "suspended"]
    assert plan.credits == 0
    assert plan["C"]["storage_bytes"]["active"] > 0


def test_an_orchestrator_refreshes_the_tables_above_unless_the_scheduler_is_disabled(workspace):
    toml = EXACT + loads() + measured(a=20, b=20) + 'refreshed_every = "6 hours"\n'
    plan = Plan(workspace, warehouse() + table("a", "DOWNSTREAM") + table("b", "DOWNSTREAM", "a"), toml)
    assert [plan[name]["refreshes_per_month"] for name in "AB"] == [120, 120]
    assert plan.credits == pytest.approx(120 * 100 / 3600)
    assert not plan.findings("downstream-never-refreshes")

    plan = Plan(workspace, warehouse() + table("a", "DOWNSTREAM") + table("b", None, "a"), toml)
    assert (plan["A"]["refreshes_per_month"], plan["B"]["state"], plan["B"]["interval_seconds"]) == (0, "manual", 21600)


def test_what_is_not_known_is_not_priced_or_called_dead(workspace):
    plan = Plan(workspace, table("a", "DOWNSTREAM") + table("b", "{{ lag }}", "a") + table("c", None))
    assert [plan[name]["credits_per_month"] for name in "ABC"] == [None] * 3
    assert not plan.findings("downstream-never-refreshes")


def test_staleness_adds_up_across_a_boundary(workspace):
    sql = table("a", "1 hour") + table("b", "10 minutes", "DYNAMIC_TABLE_REFRESH_BOUNDARY(a)")
    plan = Plan(workspace, sql, EXACT + loads() + measured(a=20, b=10))
    assert (plan["B"]["peak_lag_seconds"], plan["B"]["peak_staleness_seconds"]) == (394, 394 + 3092)
    assert plan["B"]["refreshes_per_month"] == pytest.approx(843.75)


def test_queueing_makes_tables_late_until_clusters_are_added(workspace):
    tables = "".join(table(f"t{i}", "10 minutes") for i in range(20))
    toml = EXACT + loads() + measured(**{f"t{i}": 100 for i in range(20)})
    crowded = Plan(workspace, warehouse() + tables, toml)
    assert max(each["peak_lag_seconds"] for each in crowded.document["dynamic_tables"]) == 384 + 300
    assert ["queue on `WH`" in each["message"] for each in crowded.findings("lag-unreachable")] == [True] * 4

    roomy = Plan(workspace, warehouse(options="AUTO_SUSPEND = 60 MAX_CLUSTER_COUNT = 4") + tables, toml)
    assert not roomy.findings("lag-unreachable")
    assert roomy.warehouses["WH"]["peak_clusters"] == 3
    assert roomy.credits == pytest.approx(3 * 720 * 160 / 384)


def test_a_long_chain_and_a_long_cycle(workspace):
    count = 3000
    chain = "".join(table(f"t{i}", "DOWNSTREAM", f"t{i - 1}") for i in range(1, count))
    plan = Plan(workspace, chain + table("last_one", "1 day", f"t{count - 1}"))
    assert plan["T1"]["lag_driver"] == "LAST_ONE"
    assert workspace.run("graph").stdout.count("T1  ") == 1
    plan = Plan(workspace, chain + table("t0", "1 day", f"t{count - 1}"))
    assert plan.totals["unpriced_tables"] == count


def test_the_bottleneck_is_a_slow_table_or_a_full_warehouse_however_far_above(workspace):
    sql = table("a", "DOWNSTREAM") + table("b", "DOWNSTREAM", "a", "other") + table("c", "10 minutes", "b", "other")
    (late,) = Plan(workspace, sql, measured(a=500, b=600)).findings("lag-unreachable")
    assert "it waits for `B`, whose refresh takes 10 min" in late["message"]

    sql += warehouse(options="MAX_CONCURRENCY_LEVEL = 1") + table("d", "10 minutes")
    late = {each["object"]: each for each in Plan(workspace, sql, measured(a=300, d=300)).findings("lag-unreachable")}
    assert "queue on `WH`" in late["C"]["message"]


@pytest.mark.parametrize("broken", ["SELECT k, FROM FROM {}", "SELECT k FROM {} WINDOW w AS FUTURE SYNTAX"])
@pytest.mark.parametrize(("read", "dead"), [("b", ["C"]), ("v", ["C"]), ("t", ["A", "B", "C"])])
def test_a_definition_that_cannot_be_read_may_be_the_consumer(workspace, broken, read, dead):
    sql = "".join(dynamic(name, f"SELECT k FROM {source}", lag="DOWNSTREAM") for name, source in ("at", "ba", "ct"))
    workspace.write({"a.sql": sql + "CREATE VIEW v AS SELECT k FROM b;", "z.sql": dynamic("z", broken.format(read))})
    findings = workspace.json("check")["findings"]
    assert [it["object"] for it in findings if it["rule"] == "downstream-never-refreshes"] == dead
    tables = workspace.tables()
    refreshes = {name: tables[name]["refreshes_per_month"] for name in "ABC"}
    assert refreshes == {name: 0 if name in dead else None for name in "ABC"}
    said = workspace.run("explain", "b").stdout
    assert ("never refreshes" in said, "could not be read may be" in " ".join(said.split())) == (
        "B" in dead,
        "B" not in dead,
    )


def test_an_unread_consumer_asks_nothing_through_a_refresh_boundary(workspace):
    sql = table("a", "DOWNSTREAM") + table("b", "DOWNSTREAM", "DYNAMIC_TABLE_REFRESH_BOUNDARY(a)")
    plan = Plan(workspace, sql + dynamic("z", "SELECT k, FROM FROM b"))
    assert [it["object"] for it in plan.findings("downstream-never-refreshes")] == ["A"]
