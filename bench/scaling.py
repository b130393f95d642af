"""Whether planning grows in step with the project."""

from pathlib import Path

import workload
from measure import best_in_turns, judge

SIZES = (5_000, 50_000)


def run(binary: Path, scratch: Path) -> None:
    for tables in SIZES:
        workload.write(tables, scratch / str(tables))
    small, large = best_in_turns([[binary, "plan", "--format", "json", str(tables)] for tables in SIZES], 15, scratch)
    for tables, best in zip(SIZES, (small, large), strict=True):
        print(f"plan, {tables:,} tables: {best.seconds:.3f} s, {best.megabytes:.0f} MB")
    growth = large.seconds / small.seconds
    judge(f"ten times the tables take {growth:.1f} times as long", "11", growth <= 11)
    judge(f"{SIZES[1]:,} tables take {large.megabytes:.0f} MB", "1,024", large.megabytes <= 1024)
