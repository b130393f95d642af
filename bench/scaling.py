"""Whether planning grows in step with the project: ten times the tables may take at most twelve times as long."""

from pathlib import Path

import workload
from measure import best_seconds


def run(binary: Path, scratch: Path) -> None:
    seconds = []
    for tables in (5_000, 50_000):
        folder = scratch / f"scaling-{tables}"
        workload.write(tables, folder)
        seconds.append(best_seconds([str(binary), "plan", "--format", "json"], cwd=folder))
        print(f"plan, {tables:,} tables: {seconds[-1]:.2f} s")
    print(f"ten times the tables take {seconds[1] / seconds[0]:.1f} times as long (the goal is at most 12)")
