"""Whether planning grows in step with the project."""

from pathlib import Path
from statistics import median

import workload
from measure import in_turns, judge

SIZES = (5_000, 50_000)


def run(binary: Path, scratch: Path) -> None:
    for tables in SIZES:
        workload.write(tables, scratch / str(tables), declare=True)
    small, large = in_turns([[binary, "plan", "--format", "json", str(tables)] for tables in SIZES], 9, scratch)
    for tables, runs in zip(SIZES, (small, large), strict=True):
        print(f"plan, {tables:,} tables: {min(runs).seconds:.3f} s, {min(runs).megabytes:.0f} MB")
    print(f"the best runs differ {min(large).seconds / min(small).seconds:.1f} times")
    # A machine's speed drifts, and a short run fits a quiet moment more easily. So neighbouring runs are compared.
    growth = median(slow.seconds / quick.seconds for quick, slow in zip(small, large, strict=True))
    judge(f"ten times the tables take {growth:.1f} times as long in the median turn", "13", growth <= 13)
    most = max(each.megabytes for each in large)
    judge(f"{SIZES[1]:,} tables take at most {most:.0f} MB", "1,024", most <= 1024)
