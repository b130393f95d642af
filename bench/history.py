"""Audits task histories of 100,000 and a million rows: the time should grow tenfold, and the memory stay small."""

import json
import os
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path

from measure import best_seconds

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


def audit(command: list[str]) -> tuple[int, float]:
    """The failures that it counted, and its peak memory in megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        failures: int = json.load(process.stdout)["total_failed_tasks"]
        return failures, os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def run(binary: Path, scratch: Path) -> None:
    times = []
    for rows in (100_000, 1_000_000):
        folder = scratch / f"history-{rows}"
        write_history(rows, folder)
        command = [str(binary), "health", "--from", str(folder), "--now", NOW.isoformat(), "--format", "json"]
        failures, megabytes = audit(command)
        if failures != rows // FAILS_EVERY:
            raise SystemExit(f"health counted {failures} failures, not {rows // FAILS_EVERY}")
        times.append(best_seconds(command, runs=3))
        print(f"health, {rows:>9,} rows: {times[-1]:.2f} s, {megabytes:.0f} MB (at most {MOST_MEGABYTES})")
    print(f"ten times the rows take {times[1] / times[0]:.1f} times as long (at most {MOST_GROWTH})")
