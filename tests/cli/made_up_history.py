"""A seeded account that refreshes and bills by its own arithmetic, for `calibrate` to find the parameters of."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from account_data import refresh


@dataclass
class Table:
    name: str
    lag: int
    period: int
    seconds: float  # the mean time on the warehouse
    share: float  # of ticks with data
    warehouse: str = "ETL_WH"
    action: str = "INCREMENTAL"


def refreshes(tables, start, days, seed, dispatch=1.5, compile_seconds=2.5, noise=0.3):
    """Each table's history, and the seconds in which each warehouse works."""
    chance = random.Random(seed)
    rows, work = [], {}
    for table in tables:
        for tick in range(0, days * 86400 - table.period, table.period):
            has_data = chance.random() < table.share
            wait = dispatch * chance.uniform(0.7, 1.3)
            compiling = compile_seconds * chance.uniform(0.7, 1.3) if has_data else 0.3
            running = table.seconds * chance.lognormvariate(-(noise**2) / 2, noise) if has_data else 0.17
            end = tick + wait + compiling + running
            if has_data:
                work.setdefault(table.warehouse, []).append((end - running, end))
            times = {"compilationTimeMs": round(compiling * 1000), "executionTimeMs": round(running * 1000)}
            rows.append(
                refresh(
                    table.name,
                    start + timedelta(seconds=tick),
                    REFRESH_START_TIME=start + timedelta(seconds=tick + wait),
                    REFRESH_END_TIME=start + timedelta(seconds=end),
                    COMPLETION_TARGET=start + timedelta(seconds=tick - table.period + table.lag),
                    TARGET_LAG_SEC=table.lag,
                    REFRESH_ACTION=table.action if has_data else "NO_DATA",
                    STATISTICS=times,
                )
            )
    return rows, work


def metering(name, work, start, rate, auto_suspend, seed, poll=20):
    """Marks every second for which the warehouse is up, and counts them by the hour."""
    chance = random.Random(seed)
    awake = set()
    for begin, end in work:
        awake.update(range(math.floor(begin), round(end + auto_suspend + chance.uniform(0, 2 * poll))))
    return [
        {
            "WAREHOUSE_NAME": name,
            "START_TIME": start + timedelta(hours=hour),
            "CREDITS_USED_COMPUTE": f"{seconds * rate / 3600:.6f}",
        }
        for hour, seconds in sorted(Counter(second // 3600 for second in awake).items())
    ]
