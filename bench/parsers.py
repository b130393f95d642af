"""A whole run of dtplan against other parsers' parse alone. $BENCH_PROJECT names a folder to use instead of ours."""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import workload
from measure import Command, Run, best_in_turns, judge

NODE_FOLDER = Path(__file__).resolve().parent / "sqlparser"

# sqlglot keeps a statement that it cannot read as plain text, which would be no parse at all.
PARSE_WITH_SQLGLOT = """
import sys, pathlib, sqlglot
root = pathlib.Path(sys.argv[1])
for file in root.rglob("*.sql") if root.is_dir() else [root]:
    for tree in sqlglot.parse(file.read_text(), read="snowflake"):
        assert not isinstance(tree, sqlglot.exp.Command), file
"""

PARSE_WITH_SQLPARSER = """
import { init, parse } from "@guanmingchiu/sqlparser-ts";
import { readdirSync, readFileSync } from "node:fs";
await init();
for (const name of readdirSync(process.argv[1], { recursive: true }))
  if (name.endsWith(".sql")) parse(readFileSync(`${process.argv[1]}/${name}`, "utf8"), "snowflake");
"""


def install_sqlparser() -> str:
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=NODE_FOLDER, check=True)
    return str(*json.loads((NODE_FOLDER / "package.json").read_text())["devDependencies"].values())


def compare(title: str, ours: Run, rival: str, theirs: Run, least: float) -> None:
    ratio = theirs.seconds / ours.seconds
    times = f"dtplan {ours.seconds * 1000:.1f} ms, {rival} {theirs.seconds * 1000:.0f} ms"
    judge(f"{title}: {times}: {ratio:.1f} times as fast", str(least), ratio >= least)


def run(binary: Path, scratch: Path) -> None:
    project = Path(os.environ.get("BENCH_PROJECT", scratch)).resolve()
    if "BENCH_PROJECT" not in os.environ:
        workload.write(5000, project)
    files = sorted(project.rglob("*.sql"))
    size = sum(file.stat().st_size for file in files)
    print(f"sqlglot {version('sqlglot')}, sqlparser-ts {install_sqlparser()}; {len(files)} files, {size / 1e6:.1f} MB")

    sqlglot: Command = [sys.executable, "-c", PARSE_WITH_SQLGLOT]
    sqlparser: Command = ["node", "--input-type=module", "-e", PARSE_WITH_SQLPARSER]
    plan: Command = [binary, "plan", "--format", "json"]
    ours, python, rust = best_in_turns([[*command, project] for command in (plan, sqlglot, sqlparser)], 5, NODE_FOLDER)
    compare("plan --format json", ours, "sqlglot", python, 20)
    compare("plan --format json", ours, "sqlparser-rs", rust, 2)
    ours, python = best_in_turns([[binary, "check", files[0]], [*sqlglot, files[0]]], 30)
    compare("check of one file", ours, "sqlglot", python, 15)
