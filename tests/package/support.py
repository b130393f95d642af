import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("DTPLAN", ROOT / "build/release/dtplan")).resolve()
SYSTEM_PATH = "/usr/bin:/bin"


def run(*command, expect=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **{"timeout": 600, **options})
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def system_tool(name):
    return shutil.which(name, path=SYSTEM_PATH) or pytest.skip(f"this system has no {name} of its own")


def version():
    return run(BINARY, "--version").stdout.split()[-1]


def files_under(folder):
    return {str(path.relative_to(folder)): path for path in folder.rglob("*") if not path.is_dir()}


def build_environment():
    return Path((ROOT / "build/environment").read_text().strip())


@cache
def hiding_command():
    """Starts a command for which the build environment and this checkout are empty folders.

    Where the system allows no mount namespace, what is left is the empty environment of `run_as_user`, and the test
    that no installed file names those folders.
    """
    script = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", build_environment(), ROOT]
    allowed = shutil.which("unshare") and subprocess.run([*command, "true"], capture_output=True).returncode == 0
    return command if allowed else []


def run_as_user(*command, path="/nowhere", **options):
    return run(*hiding_command(), "env", "-i", f"PATH={path}", *command, **options)


def assert_does_the_main_job(program, folder, launcher=()):
    project = shutil.copytree(ROOT / "samples/shop", folder / "shop")
    plan = run_as_user(*launcher, program, "plan", "--format", "json", cwd=project).stdout
    assert plan == run(BINARY, "plan", "--format", "json", cwd=project).stdout
    assert {"INCREMENTAL", "FULL"} <= {table["verdict"] for table in json.loads(plan)["dynamic_tables"]}
    assert "warning[set-difference]" in run_as_user(*launcher, program, "check", cwd=project, expect=1).stdout
