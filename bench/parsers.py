"""A whole run of dtplan against tools that do part of its work. $BENCH_PROJECT names a folder to use instead of ours."""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import binders
import workload
from measure import Command, Run, best_in_turns, judge

NODE_FOLDER = Path(__file__).resolve().parent / "sqlparser"

# sqlglot keeps a statement that it cannot read as plain text, which would be no parse at all.
PARSE_WITH_SQLGLOT = """
import sys, pathlib, sqlglot
for tree in sqlglot.parse(pathlib.Path(sys.argv[1]).read_text(), read="snowflake"):
    assert not isinstance(tree, sqlglot.exp.Command)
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
    project = Path(os.environ.get("BENCH_PROJECT", scratch / "project")).resolve()
    if "BENCH_PROJECT" not in os.environ:
        workload.write(5000, project, declare=True)
    files = sorted(project.rglob("*.sql"))
    size = sum(file.stat().st_size for file in files)
    print(f"DuckDB {version('duckdb')}, sqlglot {version('sqlglot')}, sqlparser-ts {install_sqlparser()}")
    print(f"{len(files)} files, {size / 1e6:.1f} MB", flush=True)

    # In a process of its own, since a child's peak memory starts at that of its parent.
    subprocess.run([sys.executable, binders.__file__, "prepare", project, scratch], check=True)
    plan: Command = [binary, "plan", "--format", "json", project]
    duckdb: Command = [sys.executable, binders.__file__, "duckdb", scratch]
    sqlglot: Command = [sys.executable, binders.__file__, "sqlglot", scratch]
    sqlparser: Command = ["node", "--input-type=module", "-e", PARSE_WITH_SQLPARSER, project]
    ours, native, python, rust = best_in_turns([plan, duckdb, sqlglot, sqlparser], 3, NODE_FOLDER)
    compare("plan --format json", ours, "DuckDB's parse and bind", native, 6)
    compare("plan --format json", ours, "sqlglot's parse, qualify and types", python, 75)
    compare("plan --format json", ours, "sqlparser-rs's parse", rust, 4)

    file = next(file for file in files if "DYNAMIC TABLE" in file.read_text())
    ours, python = best_in_turns([[binary, "check", file], [sys.executable, "-c", PARSE_WITH_SQLGLOT, file]], 30)
    compare("check of one file", ours, "sqlglot's parse", python, 15)
