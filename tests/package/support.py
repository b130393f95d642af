import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from scripts.package.release import this_platform

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("DTPLAN", ROOT / "build/release/dtplan")).resolve()
SYSTEM_PATH = "/usr/bin:/bin"
PLATFORM = this_platform()
LIBRARY = "lib/libdtplan.dylib" if PLATFORM.system == "macos" else "lib/libdtplan.so"
linux_only = pytest.mark.skipif(PLATFORM.system != "linux", reason="tests what only Linux has")


def run(*command, expect=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **{"timeout": 600, **options})
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def system_tool(name):
    return shutil.which(name, path=SYSTEM_PATH) or pytest.skip(f"this system has no {name} of its own")


def bare_path(folder, *more):
    """A folder for the PATH, with only the basic tools that ./dev needs and the ones given."""
    folder.mkdir()
    basic = "bash cat chmod cksum cut dirname mkdir mv rm tail touch uname sha256sum"
    if PLATFORM.system == "macos":
        basic = basic.replace("sha256sum", "shasum sw_vers xcrun")
    for tool in (*basic.split(), *more):
        (folder / tool).symlink_to(shutil.which(tool))
    return folder


def assert_compiled_nothing_new(ccache_log):
    entries = ccache_log.read_text().split("# ")[1:]
    compiled = [entry.split()[0] for entry in entries if "_cache_hit" not in entry]
    assert len(entries) > 50  # one for each batch of files
    assert [name for name in compiled if "cmake_pch" not in name] == [], "is build/release stale, or ccache cleared?"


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
