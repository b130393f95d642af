"""How long `diff` and the search for fixes take, beside `plan` on the same project."""

import subprocess
from pathlib import Path

import workload
from measure import best_seconds

TABLES = 5000


def run(binary: Path, scratch: Path) -> None:
    project = scratch / "diff"
    workload.write(TABLES, project)
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Base"]):
        subprocess.run([*git, *arguments], cwd=project, check=True)
    edited = project / "f0" / "trips.sql"
    edited.write_text(edited.read_text().replace("t.stops,", "t.stops, CURRENT_DATE() AS seen_on,"))

    plan = best_seconds([binary, "plan", "--format", "json"], cwd=project)
    print(f"plan, {TABLES} tables: {plan:.2f} s")
    for arguments in (["diff", "HEAD", "--format", "json"], ["check", "--diff", "--unsafe"]):
        seconds = best_seconds([binary, *arguments], cwd=project)
        print(f"{' '.join(arguments)}: {seconds:.2f} s, {seconds / plan:.1f} times plan")
