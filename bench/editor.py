"""Whether the language server keeps up with typing in a large project, and stays the same size."""

import statistics
import subprocess
import time
from pathlib import Path

import dbt_models
import workload
from lsp_client import LspClient
from measure import best_seconds, judge

TABLES = 5_000
TIMED_EDITS = 200
EDITS = 10_000
EDITS_BETWEEN_PAUSES = 50


def megabytes(client: LspClient) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(client.server.pid)])) / 1024


def edit(client: LspClient, name: str, saved: str, number: int) -> float:
    """Every other edit adds a mistake, which the answer must show. Returns the seconds until it came."""
    is_wrong = number % 2 == 0
    column = f"{'UPPER()' if is_wrong else number} AS c{number}, "
    at = saved.upper().index("SELECT ") + len("SELECT ")
    start = time.perf_counter()
    client.type(name, saved[:at] + column + saved[at:])
    rules = [diagnostic["code"] for diagnostic in client.first_diagnostics(name)]
    seconds = time.perf_counter() - start
    assert ("wrong-argument-count" in rules) == is_wrong, rules
    return seconds


def time_edits(binary: Path, folder: Path, name: str, cache: Path) -> LspClient:
    check = best_seconds([binary, "check"], folder, runs=9)
    client = LspClient(binary, folder, cache)
    saved = (folder / name).read_text()
    client.type(name, saved)
    client.catch_up()
    seconds, whole = [], []
    for number in range(TIMED_EDITS):
        seconds.append(edit(client, name, saved, number))
        if number % 10 == 9:
            start = time.perf_counter()
            client.catch_up()
            whole.append(time.perf_counter() - start)
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"{name}: check takes {check:.3f} s; the rest of the project follows in {statistics.median(whole):.3f} s")
    result = (
        f"diagnostics after {median * 1000:.1f} ms, 1/{check / median:.0f} of check; 95% within {slow * 1000:.1f} ms"
    )
    judge(result, "1/10", median <= check / 10)
    return client


def run(binary: Path, scratch: Path) -> None:
    dbt_models.write(TABLES, scratch / "dbt")
    model = max(str(path.relative_to(scratch / "dbt")) for path in scratch.glob("dbt/models/core/*.sql"))
    time_edits(binary, scratch / "dbt", model, scratch).end()

    workload.write(TABLES, scratch / "sql", declare=True)
    name = "f499/journeys.sql"
    client = time_edits(binary, scratch / "sql", name, scratch)
    saved = (scratch / "sql" / name).read_text()
    sizes = []
    for number in range(EDITS):
        edit(client, name, saved, number)
        if number % EDITS_BETWEEN_PAUSES == 0:
            client.catch_up()
            sizes.append(megabytes(client))
    client.end()
    first, last = max(sizes[: len(sizes) // 10]), max(sizes[-len(sizes) // 10 :])
    result = f"at most {first:.0f} MB in the first tenth of {EDITS:,} edits, and {last:.0f} MB in the last"
    judge(result, "10% more", last <= first * 1.1)
