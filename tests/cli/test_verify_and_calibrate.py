import shutil

import pytest
from account_data import NOW, ago, as_csv, as_json, dynamic_table
from conftest import ROOT
from made_up_history import Table, metering, refreshes

EXCEPT = "SELECT id FROM raw.orders EXCEPT SELECT id FROM raw.returns"


def define(name, query="SELECT id FROM raw.orders", lag="10 minutes", options="WAREHOUSE = etl_wh"):
    return f"CREATE DYNAMIC TABLE ops.marts.{name} TARGET_LAG = '{lag}' {options} AS {query};\n"


def verify(workspace, sql, *tables):
    workspace.write({"sql/tables.sql": sql, "exports/tables.csv": as_csv(list(tables))})
    return workspace.run("verify", "sql", "--from", "exports"), workspace.json("verify", "sql", "--from", "exports")


def test_under_auto_incremental_and_adaptive_agree(workspace):
    sql = define("old") + define("new") + define("rest", EXCEPT)
    tables = [
        dynamic_table("OLD"),
        dynamic_table("NEW", refresh_mode="ADAPTIVE"),
        dynamic_table("REST", EXCEPT, refresh_mode="FULL"),
    ]
    done, result = verify(workspace, sql, *tables)
    assert (done.returncode, result["modes"]["share_right"]) == (0, 1)
    assert "3 of 3 modes right (100%)" in done.stdout


def test_a_wrong_mode_fails_with_snowflakes_reason(workspace):
    sql = define("a") + define("b") + define("c", options="WAREHOUSE = etl_wh REFRESH_MODE = ADAPTIVE")
    wrong = dynamic_table("A", refresh_mode="FULL", refresh_mode_reason="A masking policy is in the way")
    done, result = verify(workspace, sql, wrong, dynamic_table("B"), dynamic_table("C"))
    assert (done.returncode, [table["mode"] for table in result["dynamic_tables"]]) == (1, ["wrong", "right", "wrong"])
    assert "Snowflake's reason: A masking policy is in the way" in done.stdout


def test_drift_is_missing_extra_or_different_and_never_a_matter_of_spelling(workspace):
    sql = define("same", "-- note\nselect ID from OPS.raw.orders where kind = 'a'", "90 seconds")
    sql += (
        define("gone") + define("lag") + define("place") + define("text", "SELECT id FROM raw.orders WHERE kind = 'a'")
    )
    done, result = verify(
        workspace,
        sql,
        dynamic_table("SAME", """(SELECT "ID"\n FROM raw.orders WHERE kind='a')""", "1 minute, 30 seconds"),
        dynamic_table("LAG", lag="1 hour"),
        dynamic_table("PLACE", warehouse="BIG_WH"),
        dynamic_table("TEXT", "SELECT id FROM raw.orders WHERE kind = 'A'"),
        dynamic_table("STRAY"),
        dynamic_table("THEIRS", database_name="OTHER"),
    )
    assert done.returncode == 1
    assert {entry["table"]: (entry["kind"], *entry["differences"]) for entry in result["drift"]} == {
        "GONE": ("missing",),
        "LAG": ("different", "its target lag is 10 minutes in the repository, and 1 hour in the account"),
        "PLACE": ("different", "its warehouse is ETL_WH in the repository, and BIG_WH in the account"),
        "TEXT": ("different", "its query has `'a'` in the repository, and `'A'` in the account"),
        "STRAY": ("extra",),
    }


@pytest.mark.parametrize(("theirs", "drifts", "doubts"), [("USDC", 0, 0), ("ETH", 1, 0), ("***", 0, 1)])
def test_a_value_that_looks_secret_is_compared_and_not_shown(workspace, theirs, drifts, doubts):
    query = "SELECT id FROM raw.orders WHERE token = '{}'"
    done, result = verify(workspace, define("a", query=query.format("USDC")), dynamic_table("A", query.format(theirs)))
    assert (len(result["drift"]), sum("the queries of" in it for it in result["not_compared"])) == (drifts, doubts)
    assert "USDC" not in done.stdout and "ETH" not in done.stdout


def test_a_name_that_is_known_in_part_matches_only_when_it_is_clear(workspace):
    sql = define("a").replace("ops.", "{{ env }}S.") + define("b").replace("ops.marts.", "")
    done, result = verify(workspace, sql, dynamic_table("A"), dynamic_table("B"), dynamic_table("B", schema_name="DEV"))
    assert (done.returncode, [table["name"] for table in result["dynamic_tables"]]) == (0, ["OPS.MARTS.A"])
    assert "any of 2 tables" in result["not_compared"][0]


def test_an_export_of_dynamic_tables_is_a_project(workspace):
    altered = dynamic_table("WAS", EXCEPT) | {
        "name": "Renamed",
        "target_lag": "1 minute, 30 seconds",
        "warehouse": "BIG_WH",
    }
    paused = dynamic_table("PAUSED", scheduling_state="SUSPENDED")
    workspace.write({"show.json": as_json([altered, paused, dynamic_table("TOP", 'SELECT * FROM "Renamed"')])})
    tables = workspace.tables("show.json")
    renamed = tables["Renamed"]
    assert (renamed["verdict"], renamed["effective_lag_seconds"], renamed["warehouse"]) == ("FULL", 90, "BIG_WH")
    assert (tables["PAUSED"]["state"], tables["TOP"]["upstream"]) == ("suspended", ['OPS.MARTS."Renamed"'])
    assert "EXCEPT" in workspace.run("explain", "renamed", "show.json").stdout


TABLES = [
    Table("FAST", lag=300, period=192, seconds=8, share=0.3),
    Table("BUSY", lag=600, period=384, seconds=45, share=0.9, warehouse="BIG_WH"),
    Table("SLOW", lag=900, period=768, seconds=120, share=0.6, warehouse="SLOW_WH"),
]
WAREHOUSES = {"ETL_WH": ("X-Small", 1, 60), "BIG_WH": ("Medium", 4, 120), "SLOW_WH": ("Small", 2, 300)}


def write_account(workspace, seed, shown=("size", "auto_suspend"), change=lambda rows: rows):
    start = ago(days=7)
    history, work = refreshes(TABLES, start, 7, seed)
    bill = [
        row
        for name, (_, rate, idle) in WAREHOUSES.items()
        for row in metering(name, work[name], start, rate, idle, seed)
    ]
    warehouses = [
        {"name": name, "generation": 1, "max_cluster_count": 1}
        | {key: {"size": size, "auto_suspend": idle}[key] for key in shown}
        for name, (size, _, idle) in WAREHOUSES.items()
    ]
    source = {
        "TABLE_CATALOG": "OPS",
        "TABLE_SCHEMA": "RAW",
        "TABLE_NAME": "ORDERS",
        "ROW_COUNT": 5_000_000,
        "BYTES": 9e8,
    }
    change_row = {
        "DATABASE_NAME": "OPS",
        "SCHEMA_NAME": "RAW",
        "TABLE_NAME": "ORDERS",
        "ROWS_REMOVED": 0,
        "ROWS_UPDATED": 0,
    }
    exports = {
        "history": change(history),
        "bill": bill,
        "warehouses": warehouses,
        "sources": [source, source | {"TABLE_NAME": "CONFIDENTIAL"}],
        "changes": [change_row | {"START_TIME": ago(hours=hour), "ROWS_ADDED": 100} for hour in range(1, 49)],
        "tables": [dynamic_table(t.name, lag=f"{t.lag} seconds", warehouse=t.warehouse) for t in TABLES],
    }
    sql = "".join(define(t.name, lag=f"{t.lag} seconds", options=f"WAREHOUSE = {t.warehouse}") for t in TABLES)
    workspace.write({"tables.sql": sql} | {f"exports/{name}.csv": as_csv(rows) for name, rows in exports.items()})
    return sum(float(row["CREDITS_USED_COMPUTE"]) for row in bill) * 30 / 7


def near(value):
    return pytest.approx(value, rel=0.1)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_calibrate_recovers_a_noisy_historys_parameters_within_a_tenth(workspace, seed):
    metered = write_account(workspace, seed)
    before = workspace.json("plan")["totals"]["credits_per_month"]
    fit = workspace.json("calibrate", "--from", "exports")
    found = {t["table"]: (t["refresh_seconds"]["value"], t["share_with_data"]["value"]) for t in fit["dynamic_tables"]}
    assert found == {table.name: (near(table.seconds), near(table.share)) for table in TABLES}
    assert fit["model"] == {
        "compile_seconds": near(2.5),
        "dispatch_seconds": near(1.5),
        "suspend_poll_seconds": near(20),
    }
    assert fit["sources"] == [
        {"name": "OPS.RAW.ORDERS", "rows": 5e6, "bytes": 9e8, "rows_changed_per_day": 2400, "append_only": True}
        | {"loads_every_seconds": None, "loads_at_least_every_seconds": 3600}
    ]
    assert all(0 < error < 0.1 for error in fit["held_out_error"].values())

    after = workspace.json("plan")["totals"]["credits_per_month"]
    assert after["expected"] == near(metered)
    assert after["low"] <= metered <= after["high"]
    assert after["high"] - after["low"] < (before["high"] - before["low"]) / 5
    checked = workspace.json("verify", "--from", "exports")
    assert [table["interval_agrees"] for table in checked["dynamic_tables"]] == [True] * 3
    assert sum(warehouse["metered_credits_per_month"] for warehouse in checked["warehouses"]) == near(metered)


def test_auto_suspend_is_found_from_the_metering_alone(workspace):
    write_account(workspace, 1, shown=["size"])
    found = {
        w["name"]: int(w["settings"]["auto_suspend"])
        for w in workspace.json("calibrate", "--from", "exports")["warehouses"]
    }
    assert found == {name: near(idle) for name, (_, _, idle) in WAREHOUSES.items()}


def test_the_last_quarter_is_not_fitted_and_widens_the_range(workspace):
    def slow_down(rows):
        late = [row for row in rows if row["DATA_TIMESTAMP"] > ago(hours=42)]
        for row in late:
            row["STATISTICS"]["executionTimeMs"] *= 2
        return rows

    write_account(workspace, 1, change=slow_down)
    fit = workspace.json("calibrate", "--from", "exports", "--dry-run")
    busy = fit["dynamic_tables"][0]["refresh_seconds"]
    assert (busy["value"], busy["error"], fit["held_out_error"]["refresh_seconds"]) == (near(45), near(45), near(0.5))
    assert not (workspace.folder / "dtplan.calibration.toml").exists()


def test_the_file_is_repeatable_private_and_overruled_by_the_settings(workspace):
    def refreshes_of_busy():
        return workspace.tables()["BUSY"]["refreshes_per_month"]

    write_account(workspace, 1)
    file = workspace.folder / "dtplan.calibration.toml"
    texts = [(workspace.run("calibrate", "--from", "exports"), file.read_text())[1] for _ in range(2)]
    assert texts[0] == texts[1]
    assert "CONFIDENTIAL" not in texts[0]
    assert refreshes_of_busy() == near(0.9 * 30 * 225)
    workspace.write({"dtplan.toml": "[tables.busy]\nshare_with_data = 0.1\n"})
    assert refreshes_of_busy() == near(0.1 * 30 * 225)

    # A table may go, and a longer lag finds data on more of its ticks.
    workspace.write({"dtplan.toml": "", "tables.sql": define("fast", lag="1 hour")})
    assert workspace.tables()["FAST"]["refreshes_per_month"] == near(30 * 28.125)
    file.write_text(texts[0].replace("calibration_version = 1", "calibration_version = 2"))
    assert "does not have calibration_version 1" in workspace.run("plan").stderr


def test_the_sample_has_an_incident_of_every_kind(workspace):
    shutil.copytree(ROOT / "samples/production", workspace.folder, dirs_exist_ok=True)
    report = workspace.json("health", "--from", "exports", "--now", NOW.isoformat())
    lists = (
        "failed_tasks",
        "stale_streams",
        "streams_at_risk",
        "missed_runs",
        "suspended_tasks",
        "lagging_dynamic_tables",
    )
    assert all(report[key] for key in lists)
