"""Tasks in the bill, in the graph and in `explain`."""

from itertools import pairwise

import pytest

WAREHOUSE = "CREATE WAREHOUSE wh WAREHOUSE_SIZE = XSMALL GENERATION = '1' AUTO_SUSPEND = 60;\n"
BASE = WAREHOUSE + (
    "CREATE TABLE src (id INT);\nCREATE TABLE dst (id INT);\nCREATE STREAM s ON TABLE src APPEND_ONLY = TRUE;\n"
)
MEASURED = "[model]\nsuspend_poll_seconds = 0\n[tasks.t]\nrun_seconds = 30\n"
GATE = "WHEN SYSTEM$STREAM_HAS_DATA('s')"


def task(options, body="INSERT INTO dst SELECT id FROM s", name="t"):
    return f"CREATE TASK {name} {options} AS {body};\nALTER TASK {name} RESUME;\n"


def plan(workspace, sql, settings=MEASURED):
    return workspace.write({"a.sql": sql, "dtplan.toml": settings}).json("plan")


def credits(item):
    return item["credits_per_month"]["expected"]


def test_a_task_pays_for_its_run_and_the_idle_time(workspace):
    answer = plan(workspace, BASE + task("WAREHOUSE = wh SCHEDULE = '10 MINUTES'"))
    assert credits(answer["tasks"][0]) == pytest.approx(4320 * (30 + 60) / 3600)
    assert answer["warehouses"][0]["kept_awake_by"] == ["T"]


def test_a_false_when_wakes_no_warehouse(workspace):
    sql = BASE + task(f"WAREHOUSE = wh SCHEDULE = '10 MINUTES' {GATE}")
    hourly = plan(workspace, sql, MEASURED + '[sources.src]\nloads_every = "1 hour"\n')
    assert credits(hourly["totals"]) == pytest.approx(720 * (30 + 60) / 3600)
    assert credits(plan(workspace, sql, MEASURED + '[sources.src]\nloads_every = "never"\n')["totals"]) == 0


def test_a_serverless_task_has_its_own_rate_and_no_idle_time(workspace):
    answer = plan(workspace, BASE + task("USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE = 'SMALL' SCHEDULE = '10 MINUTES'"))
    assert credits(answer["totals"]) == pytest.approx(4320 * 30 / 3600 * 2 * 0.9)
    assert credits(answer["warehouses"][0]) == 0


def test_a_suspended_task_costs_nothing(workspace):
    answer = plan(workspace, BASE + task("WAREHOUSE = wh SCHEDULE = '10 MINUTES'") + "ALTER TASK t SUSPEND;")
    assert (answer["tasks"][0]["state"], credits(answer["totals"])) == ("suspended", 0)


def test_a_task_shares_the_warehouse_and_sets_its_tables_cadence(workspace):
    table = "CREATE DYNAMIC TABLE d TARGET_LAG = '2 minutes' WAREHOUSE = wh AS SELECT id FROM dst;\n"
    answer = plan(workspace, BASE + table + task("WAREHOUSE = wh SCHEDULE = '1 HOUR'"))
    dynamic, loader = answer["dynamic_tables"][0], answer["tasks"][0]
    assert dynamic["refreshes_per_month"] == pytest.approx(720, rel=0.02)
    assert dynamic["end_to_end_seconds"] == pytest.approx(3600 + 30 + dynamic["peak_staleness_seconds"])
    for end in ("low", "expected", "high"):
        shares = dynamic["credits_per_month"][end] + loader["credits_per_month"][end]
        assert shares == pytest.approx(answer["warehouses"][0]["credits_per_month"][end])


@pytest.mark.parametrize(
    ("definition", "copies"),
    [
        ("TABLE dst (id INT) DATA_RETENTION_TIME_IN_DAYS = 90", (1, 90, 7)),
        ("TRANSIENT TABLE dst (id INT)", (1, 1, 0)),
    ],
)
def test_a_nightly_rewrite_keeps_one_copy_for_each_day(workspace, definition, copies):
    sql = f"CREATE {definition};\nCREATE TRANSIENT TABLE twin CLONE dst;\n"
    sql += task("WAREHOUSE = wh SCHEDULE = '24 HOURS'", "INSERT OVERWRITE INTO dst SELECT id FROM src")
    tables = {table["name"]: table for table in plan(workspace, sql, "[sources.dst]\nbytes = 1000000\n")["tables"]}
    storage = tables["DST"]["storage_bytes"]
    assert (storage["active"], storage["time_travel"], storage["fail_safe"]) == tuple(1e6 * n for n in copies)
    assert (tables["TWIN"]["clone_of"], tables["TWIN"]["storage_bytes"]["total"]) == ("DST", 0)


def test_the_graph_runs_from_the_stage_to_the_last_dynamic_table(repository):
    graph = repository.json("graph", "samples/cdc")
    kinds = {node["name"].split(".")[-1]: node["kind"] for node in graph["nodes"]}
    edges = {(edge["from"].split(".")[-1], edge["to"].split(".")[-1]) for edge in graph["edges"]}
    path = {
        "INBOX": "stage",
        "LOAD_CUSTOMERS": "task",
        "CUSTOMER_EVENTS": "source",
        "CUSTOMER_EVENTS_NEW": "stream",
        "APPLY_CUSTOMERS": "task",
        "CUSTOMERS": "source",
        "CUSTOMER_PAYMENTS": "dynamic_table",
    }
    assert set(pairwise(path)) <= edges
    assert path.items() <= kinds.items()


def test_explain_answers_for_a_stream_a_task_and_a_table(repository):
    stream, job, table = (
        repository.json("explain", name, "samples/cdc") for name in ("customer_changes", "record_history", "customers")
    )
    assert (stream["consumers"], stream["stale_after_seconds"]) == (["CRM.CORE.RECORD_HISTORY"], 14 * 86400)
    assert (job["after"], job["writes"]) == (["CRM.CORE.APPLY_CUSTOMERS"], ["CRM.CORE.CUSTOMER_HISTORY"])
    assert "exact time" in job["stays_a_task_because"]
    assert (table["written_by"], table["retention_days"]) == (["CRM.CORE.APPLY_CUSTOMERS"], 7)
    assert "Time Travel: 7 days" in repository.run("explain", "customers", "samples/cdc").stdout


def test_a_name_of_two_kinds_is_told_apart(workspace):
    workspace.write({"a.sql": BASE + task("WAREHOUSE = wh SCHEDULE = '1 HOUR'", name="dst")})
    assert "task:DST" in workspace.run("explain", "dst").stderr
    assert workspace.json("explain", "task:dst")["kind"] == "task"


def test_a_rare_table_is_not_blamed_for_a_warehouse_that_a_task_keeps_awake(workspace):
    table = "CREATE DYNAMIC TABLE d TARGET_LAG = '1 day' WAREHOUSE = wh AS SELECT id FROM src;\n"
    answer = plan(workspace, BASE + table + task("WAREHOUSE = wh SCHEDULE = '1 MINUTE'"))
    assert (answer["warehouses"][0]["awake_fraction"], answer["warehouses"][0]["kept_awake_by"]) == (1, ["T"])


def test_a_budget_names_the_dearest_task(workspace):
    sql = BASE + task("WAREHOUSE = wh SCHEDULE = '10 MINUTES'")
    answer = plan(workspace, sql, MEASURED + "[budget]\ncredits_per_month = 1\n")
    (finding,) = [each for each in answer["findings"] if each["rule"] == "budget-exceeded"]
    assert (finding["object"], finding["line"]) == ("T", 5)
    assert "the most expensive task is `T`, at 110" in finding["message"]


@pytest.mark.parametrize("compute", ["", "WAREHOUSE = wh"])
def test_a_child_runs_no_more_often_than_its_slow_parent(workspace, compute):
    sql = BASE + task("SCHEDULE = '1 MINUTE'") + task(f"{compute} AFTER t", "DELETE FROM dst", "child")
    child, root = sorted(plan(workspace, sql, "[tasks.t]\nrun_seconds = 600\n")["tasks"], key=lambda each: each["name"])
    assert child["runs_per_month"] == root["runs_per_month"] == pytest.approx(4320)


def test_delays_add_up_through_any_number_of_tasks_and_tables(workspace):
    sql, settings = WAREHOUSE, ""
    # The names run against the flow.
    for reader, own in pairwise([9, 8, 7, 6, 5]):
        sql += f"CREATE TABLE raw{own} (id INT);\n"
        sql += task("SCHEDULE = '1 HOUR'", f"INSERT INTO raw{own} SELECT id FROM d{reader}", f"t{own}")
        sql += f"CREATE DYNAMIC TABLE d{own} TARGET_LAG = '2 minutes' WAREHOUSE = wh AS SELECT id FROM raw{own};\n"
        settings += f"[tasks.t{own}]\nrun_seconds = 30\n"
    tables = plan(workspace, sql, settings)["dynamic_tables"]
    assert tables[0]["end_to_end_seconds"] == pytest.approx(sum(3630 + t["peak_staleness_seconds"] for t in tables))
