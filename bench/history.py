"""Audits task histories of 100,000 and a million rows: the time should grow tenfold, and the memory stay small."""

import json
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path

from measure import judge, run_once

NOW = datetime(2026, 12, 25, tzinfo=timezone.utc)
TASKS = 1000
FAILS_EVERY = 50
MOST_MEGABYTES = 300
MOST_GROWTH = 12


def write_history(rows: int, folder: Path) -> None:
    """Every task runs once a minute, up to NOW."""
    folder.mkdir(parents=True, exist_ok=True)
    tasks = "".join(f"LOAD_{task},OPS,ETL,started,1 MINUTE,[],\n" for task in range(TASKS))
    (folder / "tasks.csv").write_text(
        "name,database_name,schema_name,state,schedule,predecessors,last_suspended_reason\n" + tasks
    )
    with (folder / "history.csv").open("w") as file:
        file.write("QUERY_ID,NAME,DATABASE_NAME,SCHEMA_NAME,QUERY_TEXT,STATE,ERROR_CODE,ERROR_MESSAGE,")
        file.write("SCHEDULED_TIME,COMPLETED_TIME,ATTEMPT_NUMBER,SCHEDULED_FROM\n")
        for minute in range(rows // TASKS):
            stamp = (NOW - timedelta(minutes=minute + 1)).strftime("%Y-%m-%d %H:%M")
            for task in range(TASKS):
                failed = (minute + task) % FAILS_EVERY == 0
                outcome = (
                    f"FAILED,100038,Numeric value '{minute}x{task}' is not recognized" if failed else "SUCCEEDED,,"
                )
                file.write(
                    f"01b2c3d4-0000-{minute:04x}-0000-{task:012x},LOAD_{task},OPS,ETL,"
                    f'"INSERT INTO facts_{task}\nSELECT id, amount, loaded_at FROM changes_{task}",{outcome},'
                    f"{stamp}:00.000 +0000,{stamp}:04.250 +0000,1,SCHEDULE\n"
                )


def run(binary: Path, scratch: Path) -> None:
    times = []
    for rows in (100_000, 1_000_000):
        folder = scratch / f"history-{rows}"
        write_history(rows, folder)
        command = [str(binary), "health", "--from", str(folder), "--now", NOW.isoformat(), "--format", "json"]
        failures = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["total_failed_tasks"]
        if failures != rows // FAILS_EVERY:
            raise SystemExit(f"health counted {failures} failures, not {rows // FAILS_EVERY}")
        best = min(run_once(command) for _ in range(3))
        times.append(best.seconds)
        result = f"health, {rows:,} rows: {best.seconds:.2f} s, {best.megabytes:.0f} MB"
        judge(result, f"{MOST_MEGABYTES} MB", best.megabytes <= MOST_MEGABYTES)
    growth = times[1] / times[0]
    judge(f"ten times the rows take {growth:.1f} times as long", str(MOST_GROWTH), growth <= MOST_GROWTH)
