"""Rows of Snowflake's metadata, and the ways in which its clients save them."""

import csv
import io
import json
from datetime import datetime, timedelta, timezone

NOW = datetime(2026, 12, 25, 9, 0, tzinfo=timezone.utc)
PACIFIC = timezone(timedelta(hours=-8))


def ago(**span):
    return NOW - timedelta(**span)


def run(name, at, state="SUCCEEDED", **others):
    """A row of the TASK_HISTORY function."""
    failed = state.startswith("FAILED")
    return {
        "NAME": name,
        "DATABASE_NAME": "OPS",
        "SCHEMA_NAME": "ETL",
        "STATE": state,
        "ERROR_CODE": "100038" if failed else None,
        "ERROR_MESSAGE": "Numeric value 'é, \"x\"'\nis not recognized" if failed else None,
        "QUERY_ID": f"{name}-{at.timestamp()}",
        "SCHEDULED_TIME": at,
        "COMPLETED_TIME": at + timedelta(seconds=5),
        "NEXT_SCHEDULED_TIME": None,
        "SCHEDULED_FROM": "SCHEDULE",
        "ATTEMPT_NUMBER": 1,
        "GRAPH_RUN_GROUP_ID": None,
    } | others


def task(name, schedule=None, after=(), **others):
    return {
        "name": name,
        "database_name": "OPS",
        "schema_name": "ETL",
        "schedule": schedule,
        "predecessors": [f'"OPS"."ETL"."{parent}"' for parent in after],
        "state": "started",
        "definition": "CALL work()",
        "condition": None,
        "last_committed_on": None,
        "last_suspended_on": None,
        "last_suspended_reason": None,
    } | others


def stream(name, stale_after, **others):
    return {
        "name": name,
        "database_name": "OPS",
        "schema_name": "ETL",
        "table_name": "OPS.RAW.ORDERS",
        "source_type": "Table",
        "stale": False,
        "mode": "DEFAULT",
        "stale_after": stale_after,
        "invalid_reason": "N/A",
    } | others


def dynamic_table(name, query="SELECT id FROM raw.orders", lag="10 minutes", **others):
    return {
        "name": name,
        "database_name": "OPS",
        "schema_name": "MARTS",
        "rows": 1000,
        "bytes": 64000,
        "target_lag": lag,
        "refresh_mode": "INCREMENTAL",
        "refresh_mode_reason": None,
        "warehouse": "ETL_WH",
        "text": f"create dynamic table {name} target_lag = '{lag}' warehouse = etl_wh as {query};",
        "scheduling_state": "ACTIVE",
        "data_timestamp": ago(minutes=2),
    } | others


def refresh(name, at, state="SUCCEEDED", seconds=5, **others):
    return {
        "NAME": name,
        "DATABASE_NAME": "OPS",
        "SCHEMA_NAME": "MARTS",
        "STATE": state,
        "STATE_CODE": "100051" if state == "FAILED" else None,
        "STATE_MESSAGE": "Division by zero" if state == "FAILED" else None,
        "DATA_TIMESTAMP": at,
        "REFRESH_START_TIME": at + timedelta(seconds=1),
        "REFRESH_END_TIME": at + timedelta(seconds=1 + seconds),
        "COMPLETION_TARGET": at + timedelta(seconds=216),
        "TARGET_LAG_SEC": 600,
        "REFRESH_ACTION": "INCREMENTAL",
        "REFRESH_TRIGGER": "SCHEDULED",
        "STATISTICS": {},
        "INPUTS_WITH_CHANGED_DATA": None,
    } | others


def snowsight_time(time):
    return time.astimezone(PACIFIC).strftime("%Y-%m-%d %H:%M:%S.%f")[:-3] + " -0800"


def as_text(value, time=snowsight_time, null=""):
    if value is None:
        return null
    if isinstance(value, datetime):
        return time(value)
    if isinstance(value, (list, dict)):
        return json.dumps(value, indent=2)
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_csv(rows, time=snowsight_time, null="", **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n"} | dialect)
    writer.writerow(rows[0])
    writer.writerows([as_text(value, time, null) for value in row.values()] for row in rows)
    return text.getvalue()


def as_json(*results):
    """As `snow sql --format json` prints one result, or several."""
    return json.dumps(results[0] if len(results) == 1 else results, indent=4, default=datetime.isoformat)


def health(workspace, *options, **exports):
    """The JSON of an audit at NOW of these results, each saved as Snowsight does."""
    workspace.write({f"exports/{name}.csv": as_csv(rows) for name, rows in exports.items()})
    return workspace.json("health", "--from", "exports", "--now", NOW.isoformat(), *options)
