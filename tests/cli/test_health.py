import csv
import json
import os
import random
import struct
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from account_data import NOW, ago, as_csv, as_json, dynamic_table, health, refresh, run, stream, task
from croniter import croniter

AT_NOW = ("--now", NOW.isoformat())


def names(entries, key="task_name"):
    return [entry[key] for entry in entries]


def unchecked(report):
    return {entry["check"]: entry["reason"] for entry in report["not_checked"]}


def test_failures_have_the_true_total_and_the_newest_fifty(workspace):
    runs = [run("LOAD", ago(minutes=10 * i), "FAILED") for i in range(1, 200)]
    runs += [run("LOAD", ago(minutes=1), "FAILED_AND_AUTO_SUSPENDED"), run("LOAD", ago(minutes=2), "CANCELLED")]
    runs += [run("LOAD", ago(hours=-1), "FAILED")]
    report = health(workspace, history=runs, overlap=runs[:30])
    assert (report["status"], report["total_failed_tasks"]) == ("unhealthy", 145)
    assert len(report["failed_tasks"]) == 50
    newest = report["failed_tasks"][0]
    assert (newest["state"], newest["scheduled_time"]) == ("FAILED_AND_AUTO_SUSPENDED", "2026-12-25T08:59:00Z")
    assert newest["fix"] == "ALTER TASK OPS.ETL.LOAD RESUME;"
    assert health(workspace, "--lookback-hours", 1)["total_failed_tasks"] == 7


def test_a_failure_that_a_retry_mended_is_listed_and_healthy(workspace):
    first = run("LOAD", ago(hours=2), "FAILED", GRAPH_RUN_GROUP_ID="g")
    second = run("LOAD", ago(minutes=119), GRAPH_RUN_GROUP_ID="g", ATTEMPT_NUMBER=2)
    report = health(workspace, history=[first, second])
    assert (report["status"], report["failed_tasks"][0]["recovered"]) == ("healthy", True)
    assert health(workspace, history=[first, second | {"GRAPH_RUN_GROUP_ID": "other"}])["status"] == "unhealthy"


def test_an_incident_names_what_it_holds_up_and_a_quoted_command(workspace):
    root = 'a "b"; drop'
    tasks = [
        task(root, "1 HOUR"),
        task("MERGE", after=[root.replace('"', '""')], definition="MERGE INTO raw.orders USING s ON x"),
        task("ORDER", state="suspended", last_suspended_reason="SUSPENDED_DUE_TO_ERRORS"),
    ]
    report = health(
        workspace,
        tasks=tasks,
        history=[run(root, ago(minutes=9)), run("MERGE", ago(minutes=8), "FAILED")],
        tables=[
            dynamic_table("SALES"),
            dynamic_table("TOTALS", "SELECT * FROM sales"),
            dynamic_table("APART", "SELECT 1"),
        ],
    )
    failed = report["failed_tasks"][0]
    assert failed["downstream"] == ["OPS.RAW.ORDERS", "OPS.MARTS.SALES", "OPS.MARTS.TOTALS"]
    assert failed["fix"] == 'EXECUTE TASK OPS.ETL."a ""b""; drop" RETRY LAST;'
    assert report["suspended_tasks"][0]["fix"] == 'ALTER TASK OPS.ETL."ORDER" RESUME;'


def test_streams_are_stale_at_risk_or_unknown(workspace):
    streams = [
        stream("FLAGGED", ago(days=-9), stale=True, mode="APPEND_ONLY"),
        stream("OVERDUE", ago(minutes=1)),
        stream("SOON", ago(hours=-47)),
        stream("FINE", ago(hours=-49)),
        stream("ORPHAN", None, table_name="No privilege or table dropped"),
    ]
    report = health(workspace, streams=streams)
    assert names(report["stale_streams"], "stream_name") == ["OVERDUE", "FLAGGED"]
    assert report["stale_streams"][1]["fix"].endswith("ON TABLE OPS.RAW.ORDERS APPEND_ONLY = TRUE;")
    assert names(report["streams_at_risk"], "stream_name") == ["SOON"]
    assert "OPS.ETL.ORPHAN" in unchecked(report)["stale_streams"]
    assert len(health(workspace, "--stale-within", "3 days")["streams_at_risk"]) == 2


def test_the_streams_view_has_other_names_and_dropped_streams(workspace):
    row = {
        "STREAM_NAME": "S",
        "STREAM_SCHEMA": "ETL",
        "STREAM_CATALOG": "OPS",
        "STALE_AFTER": ago(days=1),
        "DELETED": None,
    }
    rows = [row | {"STREAM_NAME": f"S{i}"} for i in range(60)] + [row | {"DELETED": ago(days=3)}]
    report = health(workspace, view=rows)
    assert (report["total_stale_streams"], len(report["stale_streams"])) == (60, 50)
    assert report["stale_streams"][0]["database_name"] == "OPS"


def test_missed_runs_allow_for_long_graphs_resumes_and_the_views_latency(workspace):
    tasks = [
        task("SILENT", "10 MINUTES"),
        task("NEVER", "USING CRON 0 3 * * * Europe/Paris"),
        task("WEEKLY", "USING CRON 0 3 * * MON UTC"),
        task("RESUMED", "10 MINUTES", last_committed_on=ago(minutes=4)),
        task("PAUSED", "10 MINUTES", state="suspended"),
        task("SLOW", "10 MINUTES"),
        task("SLOW_CHILD", after=["SLOW"]),
    ]
    runs = [run("SILENT", ago(minutes=40)), run("RESUMED", ago(hours=5)), run("SLOW", ago(hours=2))]
    runs += [run("SLOW_CHILD", ago(minutes=119), COMPLETED_TIME=ago(minutes=3))]
    missed = health(workspace, tasks=tasks, history=runs)["missed_runs"]
    assert {entry["task_name"]: entry["expected_time"] for entry in missed} == {
        "NEVER": "2026-12-25T02:00:00Z",
        "SILENT": "2026-12-25T08:30:00Z",
    }
    from_view = [{key: value for key, value in row.items() if key != "NEXT_SCHEDULED_TIME"} for row in runs]
    assert names(health(workspace, history=from_view)["missed_runs"]) == ["NEVER"]
    assert "only errors" in unchecked(health(workspace, history=[run("SILENT", ago(hours=1), "FAILED")]))["missed_runs"]


def finalized(side):
    """A root that is due every ten minutes and its finalizer. Either one may be all that names the other."""
    named = {"ROOT": {"FinalizerTask": "OPS.ETL.CLEANUP"}, "CLEANUP": {"FinalizedRootTask": '"OPS"."ETL"."ROOT"'}}
    return [
        task(name, schedule, task_relations={"Predecessors": []} | (named[name] if side in (name, "both") else {}))
        for name, schedule in (("ROOT", "USING CRON */10 * * * * UTC"), ("CLEANUP", None))
    ]


@pytest.mark.parametrize("side", ["both", "ROOT", "CLEANUP"])
def test_a_graph_runs_until_its_finalizer_ends(workspace, side):
    def missed(state, end):
        runs = [run("ROOT", ago(minutes=30)), run("CLEANUP", ago(minutes=29), state, COMPLETED_TIME=end)]
        report = health(workspace, tasks=finalized(side), history=runs)
        return report["status"], [entry["expected_time"] for entry in report["missed_runs"]]

    assert missed("SCHEDULED", None) == ("healthy", [])
    assert missed("EXECUTING", None) == missed("SUCCEEDED", ago(minutes=8)) == ("healthy", [])
    assert missed("SUCCEEDED", ago(minutes=15)) == ("unhealthy", ["2026-12-25T08:50:00Z"])


@pytest.mark.parametrize("side", ["both", "ROOT", "CLEANUP"])
def test_advice_for_a_finalizer_names_its_root(workspace, side):
    root, cleanup = finalized(side)
    runs = [run("ROOT", ago(minutes=10)), run("CLEANUP", ago(minutes=9), "FAILED")]
    report = health(
        workspace,
        tasks=[root, cleanup | {"definition": "INSERT INTO log SELECT * FROM s"}],
        history=runs,
        streams=[stream("S", ago(hours=-1))],
    )
    assert report["failed_tasks"][0]["fix"] == "EXECUTE TASK OPS.ETL.ROOT RETRY LAST;"
    assert report["streams_at_risk"][0]["fix"] == "EXECUTE TASK OPS.ETL.ROOT;"
    assert "name its root" not in json.dumps(report)

    off = {"state": "suspended", "last_suspended_reason": "SUSPENDED_DUE_TO_ERRORS"}
    runs[1]["STATE"] = "FAILED_AND_AUTO_SUSPENDED"
    report = health(workspace, tasks=[root | off, cleanup], history=runs)
    assert report["failed_tasks"][0]["fix"] == "ALTER TASK OPS.ETL.ROOT RESUME;"
    assert report["suspended_tasks"][0]["error_code"] == "100038"


def test_relations_also_give_predecessors_and_graph_objects(workspace):
    tasks = [
        task("ROOT", "1 HOUR", task_relations={"Predecessors": []}),
        task("CHILD", task_relations={"Predecessors": ["OPS.ETL.ROOT"]}),
        task("LAST", task_relations={"Predecessors": [], "FinalizedGraph": "OPS.ETL.NIGHTLY"}),
    ]
    runs = [run(name, ago(minutes=9), "FAILED") for name in ("CHILD", "LAST")]
    assert {e["task_name"]: e["fix"] for e in health(workspace, tasks=tasks, history=runs)["failed_tasks"]} == {
        "CHILD": "EXECUTE TASK OPS.ETL.ROOT RETRY LAST;",
        "LAST": "EXECUTE TASK GRAPH OPS.ETL.NIGHTLY;",
    }
    assert "or is a finalizer" in json.dumps(health(workspace, tasks=[task("LAST")], history=runs[1:]))


def random_field(chance, least, most):
    first, last = sorted(chance.sample(range(least, most + 1), 2))
    return chance.choice(["*", f"{first}", f"{first},{last}", f"{first}-{last}", f"{first}-{last}/2", "*/3"])


def next_by_croniter(fields, zone, after):
    """croniter matches the wall clock, and zoneinfo says whether each such time occurs never, once or twice."""
    wall = croniter(fields, after.astimezone(zone).replace(tzinfo=None) - timedelta(hours=2))
    found = []
    while True:
        local = wall.get_next(datetime)
        moments = {local.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc) for fold in (0, 1)}
        if found and min(moments) > min(found) + timedelta(hours=2):
            return min(found)
        found += [m for m in moments if m > after and m.astimezone(zone).replace(tzinfo=None) == local]


def test_cron_times_agree_with_croniter_across_daylight_saving_changes(workspace):
    changes = {
        "America/Los_Angeles": ["2027-03-14T10:00", "2027-11-07T09:00"],
        "Europe/London": ["2027-03-28T01:00", "2027-10-31T01:00"],
        "Australia/Lord_Howe": ["2027-04-03T15:00", "2027-10-02T15:30"],
        "America/Santiago": ["2027-04-04T03:00", "2027-09-05T04:00"],
        "Asia/Kathmandu": ["2027-06-01T00:00"],
    }
    chance = random.Random(8)
    tasks, runs, expected = [], [], {}
    for number in range(1500):
        zone = chance.choice(list(changes))
        last = datetime.fromisoformat(chance.choice(changes[zone]) + "+00:00") + timedelta(
            minutes=chance.randint(-150, 60)
        )
        day = chance.choice(["*", "*", "*", "L", "4,14,28", "3-7"])
        weekday = chance.choice(["*", "*", "*", "SUN", "MON-FRI", "0,6"])
        month = chance.choice(["*", "*", "*", "MAR-NOV", "4-12/3"])
        fields = f"{random_field(chance, 0, 59)} {random_field(chance, 0, 4)} {day} {month} {weekday}"
        tasks.append(task(f"T{number}", f"USING CRON {fields} {zone}"))
        runs.append(run(f"T{number}", last))
        expected[f"T{number}"] = next_by_croniter(fields, ZoneInfo(zone), last).strftime("%Y-%m-%dT%H:%M:%SZ")
    missed = health(workspace, "--now", "2030-01-01", tasks=tasks, history=runs)["missed_runs"]
    assert {entry["task_name"]: entry["expected_time"] for entry in missed} == expected


def test_only_suspensions_by_errors_are_unhealthy(workspace):
    paused = task("PAUSED", "1 HOUR", state="suspended", last_suspended_reason="USER_SUSPENDED")
    back = task("BACK", last_suspended_reason="SUSPENDED_DUE_TO_ERRORS")
    report = health(workspace, tasks=[paused, back])
    assert (report["status"], names(report["suspended_tasks"])) == ("healthy", ["PAUSED"])
    tasks = [back | {"state": "suspended"}, task("CHILD", after=["BACK"])]
    report = health(workspace, tasks=tasks, history=[run("CHILD", ago(days=2), "FAILED")])
    assert (report["status"], report["suspended_tasks"][0]["error_code"]) == ("unhealthy", "100038")


def test_dynamic_tables_that_fail_are_suspended_or_miss_their_lag(workspace):
    old = {"data_timestamp": ago(hours=1)}
    tables = [dynamic_table(name) for name in ("FINE", "LATE", "MENDED")]
    tables += [dynamic_table(name, **old) for name in ("BEHIND", "FAILING", "BELOW")]
    tables += [dynamic_table("OFF", scheduling_state="SUSPENDED"), dynamic_table("ON_DEMAND", lag="DOWNSTREAM", **old)]
    history = [refresh("LATE", ago(minutes=7 * i), seconds=300) for i in range(1, 5)]
    history += [refresh(name, ago(minutes=9), "FAILED") for name in ("FAILING", "MENDED", "DROPPED")]
    history += [refresh("BELOW", ago(minutes=9), "UPSTREAM_FAILED")]
    found = {t["table_name"]: t for t in health(workspace, tables=tables, history=history)["lagging_dynamic_tables"]}
    assert {name: table["problem"] for name, table in found.items()} == {
        "BEHIND": "behind",
        "BELOW": "upstream_failed",
        "FAILING": "failing",
        "LATE": "often_late",
        "OFF": "suspended",
    }
    assert (found["BEHIND"]["lag_seconds"], found["FAILING"]["error_message"]) == (3600, "Division by zero")


def test_a_healthy_run_logs_one_line_and_writes_its_manifest(workspace):
    report = health(workspace, history=[run("LOAD", ago(hours=1))])
    done = workspace.run("health", "--from", "exports", *AT_NOW, "--json-out", "audit.json")
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 1)
    assert "Not checked: stale streams" in done.stdout
    assert json.loads((workspace.folder / "audit.json").read_text()) == report
    assert report["checked"] == ["failed_tasks"]
    assert len(report["not_checked"]) == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "no export of TASK_HISTORY"),
        ("NAME,STATE,SCHEDULED_TIME\n", "has no rows"),
        ("NAME,STATE,SCHEDULED_TIME\nT,SUCCEEDED,2026-01-01 00:00:00 Z\n", "before the window"),
        (
            "NAME,SCHEDULED_TIME\nT,2026-12-25 00:00:00 Z\n",
            "exports/x.csv:1: this export of TASK_HISTORY has no column STATE",
        ),
    ],
)
def test_no_data_is_never_a_pass(workspace, content, cause):
    done = workspace.write({"exports/x.csv": content}).run("health", "--from", "exports", *AT_NOW, "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["status"]) == (2, "unknown")
    assert cause in unchecked(report)["failed_tasks"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("T,FAILED,12/11/2026 08:00", "SCHEDULED_TIME `12/11/2026 08:00` is ambiguous"),
        ("T,FAILED,00:00.0", "SCHEDULED_TIME `00:00.0` is not a timestamp"),
        ("T,EXPLODED,2026-12-25 08:00Z", "STATE `EXPLODED`"),
        ("T,FAILED", "the row has 2 cells, and the header has 3"),
        ('T,FAILED,"2026', "a quoted cell is never closed"),
    ],
)
def test_a_broken_row_is_named_and_the_rest_is_audited(workspace, row, cause):
    for state, code in (("SUCCEEDED", 2), ("FAILED", 1)):
        workspace.write({"x.csv": f"NAME,STATE,SCHEDULED_TIME\nT,{state},2026-12-25 07:00Z\n{row}\n"})
        done = workspace.run("health", "--from", "x.csv", *AT_NOW)
        assert done.returncode == code
        assert f"x.csv:3: {cause}" in done.stderr


def spreadsheet(pattern):
    return lambda time: time.strftime(pattern)


SAVED_AS = {
    "snow csv": lambda *results: "\n".join(as_csv(rows, time=datetime.isoformat) for rows in results),
    "snow json": as_json,
    "json lines": lambda *results: "\n".join(json.dumps(r, default=str) for rows in results for r in rows),
    "snowsql": lambda *results: (
        "* SnowSQL * v1.3.2\nType SQL statements or !help\n"
        + "".join(
            as_csv(rows, null="NULL", quoting=csv.QUOTE_ALL) + "3 Row(s) produced. Time Elapsed: 1s\n"
            for rows in results
        )
        + "Goodbye!\n"
    ),
    "unicode text": lambda *results: "".join(as_csv(r, delimiter="\t", lineterminator="\r\n") for r in results).encode(
        "utf-16"
    ),
    "german": lambda *results: (
        "sep=;\r\nExport\r\n" + "".join(as_csv(r, time=spreadsheet("%d.%m.%Y %H:%M"), delimiter=";") for r in results)
    ).encode("cp1252"),
    "american": lambda *results: (
        "\ufeff" + "".join(as_csv(r, time=spreadsheet("%m/%d/%Y %I:%M:%S %p")) for r in results)
    ),
}


@pytest.mark.parametrize("client", SAVED_AS)
def test_every_client_and_spreadsheet_gives_the_same_audit(workspace, client):
    results = {
        "history": [run("B", ago(minutes=i), "FAILED" if i % 3 else "SUCCEEDED") for i in range(1, 900)],
        "tasks": [task("A", "1 HOUR"), task("B", after=["A"]), task("C", after=["B"])],
        "streams": [stream("S", ago(hours=1))],
    }
    expected = health(workspace, **results)
    report = workspace.write({"saved/all.txt": SAVED_AS[client](*results.values())}).json(
        "health", "--from", "saved", *AT_NOW
    )
    assert expected["total_failed_tasks"] == 600
    assert report | {"inputs": None, "warnings": None} == expected | {"inputs": None, "warnings": None}


def test_options_settle_the_order_of_a_date_and_its_zone(workspace):
    workspace.write({"x.csv": "NAME,STATE,SCHEDULED_TIME\nT,FAILED,11/12/2026 08:00\n"})
    options = ("health", "--from", "x.csv", *AT_NOW, "--lookback-hours", 2000, "--date-order", "day-first")
    assert "read as UTC" in workspace.json(*options)["warnings"][0]
    assert (
        workspace.json(*options, "--time-zone", "Asia/Tokyo")["failed_tasks"][0]["scheduled_time"]
        == "2026-12-10T23:00:00Z"
    )


def test_tzdir_gives_newer_rules_for_the_zones_that_it_has(workspace):
    workspace.write({"x.csv": "NAME,STATE,SCHEDULED_TIME\nT,FAILED,2026-12-11 08:00\n", "zones/Asia/Seoul": "junk"})
    # A file of the tz database with no changes and one offset, of ten hours.
    block = b"TZif2" + bytes(15) + struct.pack(">6llBB4s", 0, 0, 0, 0, 1, 4, 36000, 0, 0, b"TEN")
    (workspace.folder / "zones/Asia/Tokyo").write_bytes(block * 2 + b"\nTEN-10\n")
    options = ("health", "--from", "x.csv", *AT_NOW, "--lookback-hours", 2000, "--time-zone")
    for zone, hour in [("asia/tokyo", "10T22"), ("Europe/Berlin", "11T07")]:
        report = workspace.json(*options, zone, env={"TZDIR": "zones"})
        assert report["failed_tasks"][0]["scheduled_time"] == f"2026-12-{hour}:00:00Z"
    done = workspace.run(*options, "Asia/Seoul", env={"TZDIR": "zones"})
    assert done.returncode == 2
    assert "zones/Asia/Seoul is not a time zone's file" in done.stderr


def test_a_file_of_exactly_a_row_limit_may_be_cut_off(workspace):
    runs = [run("LOAD", ago(seconds=10 * i)) for i in range(100)]
    report = health(workspace, history=runs, tasks=[task("DAILY", "USING CRON 0 3 * * * UTC")])
    assert "exactly 100 rows" in report["warnings"][0]
    assert "cut off" in unchecked(report)["failed_tasks"]
    assert report["missed_runs"] == []


def test_a_lag_is_measured_when_the_export_was_saved(workspace):
    saved = datetime.now(timezone.utc) - timedelta(hours=3)
    workspace.write({"x.csv": as_csv([dynamic_table("T", data_timestamp=saved - timedelta(minutes=5))])})
    os.utime(workspace.folder / "x.csv", (saved.timestamp(),) * 2)
    report = workspace.json("health", "--from", "x.csv")
    assert report["lagging_dynamic_tables"] == []
    assert "anything that happened later is not checked" in report["warnings"][0]


def test_settings_ignore_objects_and_messages_hold_no_credentials(workspace):
    workspace.write({"dtplan.toml": '[health]\nignore = ["ops.scratch"]\n'})
    runs = [run("JUNK", ago(minutes=i), "FAILED", SCHEMA_NAME="SCRATCH") for i in range(1, 60)]
    runs += [run("LOAD", ago(hours=2), "FAILED", ERROR_MESSAGE="near AWS_SECRET_KEY = 'hunter2' \x1b[2J<b>")]
    report = health(workspace, history=runs)
    assert (report["total_failed_tasks"], names(report["failed_tasks"])) == (1, ["LOAD"])
    for form in ("text", "json", "markdown", "slack"):
        output = workspace.run("health", "--from", "exports", *AT_NOW, "--format", form).stdout
        assert "near AWS" in output
        assert "hunter2" not in output
        assert "\x1b" not in output


def test_a_cancelled_refresh_hides_no_failure_before_it(workspace):
    states = ["SUCCEEDED", "FAILED", "FAILED", "CANCELLED"]
    history = [refresh("T", ago(minutes=8 - 2 * i), state) for i, state in enumerate(states)]
    now = {"NAME": "T", "DATABASE_NAME": "OPS", "SCHEMA_NAME": "MARTS", "TARGET_LAG_SEC": 3600}
    now |= {"LAST_COMPLETED_REFRESH_STATE": "CANCELLED", "LATEST_DATA_TIMESTAMP": ago(minutes=8)}
    assert health(workspace, history=history, states=[now])["status"] == "unhealthy"


@pytest.mark.parametrize(("last", "status"), [("ACTIVE", "healthy"), ("SUSPENDED", "unhealthy")])
def test_the_last_export_says_whether_a_table_is_suspended(workspace, last, status):
    first, second = ([dynamic_table("T", scheduling_state=state)] for state in ("SUSPENDED", last))
    assert health(workspace, a=first, b=second)["status"] == status


def test_a_linked_folder_of_exports_is_read_once(workspace):
    workspace.write(
        {"exports/a.csv": as_csv([run("A", ago(hours=1))]), "more/b.csv": as_csv([run("B", ago(hours=1), "FAILED")])}
    )
    (workspace.folder / "exports/more").symlink_to("../more")
    (workspace.folder / "more/back").symlink_to("../exports")
    report = health(workspace)
    assert (names(report["failed_tasks"]), len(report["inputs"])) == (["B"], 2)


@pytest.mark.parametrize("value", ["'ab''hunter2'", "'ab\\\\hunter2'", "'a\\' hunter2'", "$$hunter2$$", "''hunter2''"])
def test_a_whole_secret_is_taken_out_of_an_error(workspace, value):
    failed = run("A", ago(hours=1), "FAILED", ERROR_MESSAGE=f"COMMENT = '' PASSWORD = {value} TOKEN = '' was refused")
    said = json.dumps(health(workspace, history=[failed]))
    assert ("hunter2" in said, "was refused" in said) == (False, True)


def test_a_skipped_last_refresh_is_judged_by_its_code(workspace):
    now = {"NAME": "T", "DATABASE_NAME": "OPS", "SCHEMA_NAME": "MARTS", "TARGET_LAG_SEC": 3600}
    now |= {"LAST_COMPLETED_REFRESH_STATE": "SKIPPED", "LAST_COMPLETED_REFRESH_STATE_CODE": "UPSTREAM_FAILED"}
    (table,) = health(workspace, states=[now | {"LATEST_DATA_TIMESTAMP": ago(minutes=8)}])["lagging_dynamic_tables"]
    assert table["problem"] == "upstream_failed"


def test_the_reason_for_a_suspension_holds_no_credentials(workspace):
    state = {
        "state": "SUSPENDED",
        "reason_code": "SUSPENDED_DUE_TO_ERRORS",
        "reason_message": "near PASSWORD='hunter2'",
    }
    now = {"NAME": "T", "DATABASE_NAME": "OPS", "SCHEMA_NAME": "MARTS", "TARGET_LAG_SEC": 3600}
    now |= {"SCHEDULING_STATE": json.dumps(state), "LATEST_DATA_TIMESTAMP": ago(minutes=8)}
    said = json.dumps(health(workspace, states=[now]))
    assert ("near PASSWORD" in said, "hunter2" in said) == (True, False)
