"""Writes reports, and has tests/browser/report.test.js use each in headless Chromium."""

import os
import shutil
import subprocess

import pytest
from plans import table

NAMES = ["</script><img src=x onerror=alert(1)>", "=1+1", "/* scripts */"]


def use_in_browser(repository, scenario, report):
    environment = {"CHROMIUM": shutil.which("chromium") or "", **os.environ, "REPORT": str(report)}
    command = ["node", "--test", f"--test-name-pattern=^{scenario}:", "report.test.js"]
    folder = repository.folder / "tests/browser"
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{scenario}:" in done.stdout


def test_the_shop(repository, tmp_path):
    assert repository.run("report", "samples/shop", "-o", tmp_path / "shop.html").returncode == 0
    use_in_browser(repository, "shop", tmp_path / "shop.html")


@pytest.mark.parametrize(
    ("scenario", "sql"),
    [
        ("names", "".join(table(f'"{name}"', "1 minute", on='"<b>"') for name in NAMES)),
        pytest.param(
            "large",
            "".join(table(f"t{i}", "1 hour", f"t{i // 3}" if i else "orders", f"wh{i % 2}") for i in range(5000)),
            marks=pytest.mark.release_only,
        ),
        ("empty", "SELECT 1;"),
        ("unbounded", table("a", None) + table("b", "5 minutes", "a")),
    ],
    ids=["names", "large", "empty", "unbounded"],
)
def test_other_projects(workspace, repository, scenario, sql):
    assert workspace.write({"p.sql": sql}).run("report", "-o", "report.html").returncode == 0
    use_in_browser(repository, scenario, workspace.folder / "report.html")


def test_a_file_that_cannot_be_written_is_named(workspace):
    done = workspace.write({"p.sql": table("a", "1 hour")}).run("report", "-o", "missing/report.html")
    assert done.returncode == 2
    assert "missing/report.html" in done.stderr
