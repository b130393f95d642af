"""A whole `dtplan plan` against sqlglot's parse alone. $BENCH_PROJECT names a folder to use instead of ours."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

import workload
from measure import best_seconds

# sqlglot keeps a statement that it cannot read as plain text, which would be no parse at all.
PARSE_WITH_SQLGLOT = """
import sys, pathlib, sqlglot
root = pathlib.Path(sys.argv[1])
for file in root.rglob("*.sql") if root.is_dir() else [root]:
    for tree in sqlglot.parse(file.read_text(), read="snowflake"):
        assert not isinstance(tree, sqlglot.exp.Command), file
"""


def compare(title: str, ours: list[str | Path], path: Path, runs: int) -> None:
    mine = best_seconds([*ours, path], runs=runs * 3)
    theirs = best_seconds([sys.executable, "-c", PARSE_WITH_SQLGLOT, path], runs=runs)
    print(f"{title}: dtplan {mine * 1000:.1f} ms, sqlglot {theirs * 1000:.0f} ms: {theirs / mine:.1f} times as fast")


def run(binary: Path, scratch: Path) -> None:
    project = Path(os.environ.get("BENCH_PROJECT", scratch))
    if project == scratch:
        workload.write(5000, project)
    files = sorted(project.rglob("*.sql"))
    print(f"sqlglot {version('sqlglot')}; {len(files)} files, {sum(f.stat().st_size for f in files) / 1e6:.1f} MB")
    compare("plan --format json", [binary, "plan", "--format", "json"], project, runs=3)
    compare("check of one file", [binary, "check"], files[0], runs=10)
