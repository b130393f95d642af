"""What goes into the packages: the installed files, the version, the platform and the time."""

from __future__ import annotations

import os
import platform
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .platforms import PLATFORMS, Platform

SUMMARY = "Predict the refresh mode, lag and cost of Snowflake dynamic tables"
DESCRIPTION = """\
dtplan reads a repository's Snowflake SQL and says, for every dynamic table,
whether it will refresh incrementally or in full and why, how fresh it will
be, and what it will cost. It needs no account and no settings.
"""
LICENCES = "share/doc/dtplan/"


class PackagingError(Exception):
    pass


@dataclass(frozen=True)
class File:
    content: bytes = b""
    executable: bool = False
    link: str = ""  # the target, if this is a symbolic link

    @property
    def mode(self) -> int:
        return 0o755 if self.executable else 0o644


Tree = dict[str, File]  # by path under the prefix


@dataclass(frozen=True)
class Release:
    version: str
    platform: Platform
    time: int
    program: Tree
    library: Tree


def run(*command: str | Path, cwd: Path | None = None) -> str:
    env = {**os.environ, "LC_ALL": "C", "DESTDIR": ""}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="surrogateescape", env=env, cwd=cwd)
    if done.returncode != 0:
        raise PackagingError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def this_platform() -> Platform:
    system, machine = platform.system(), platform.machine()
    if (system, machine) not in PLATFORMS:
        raise PackagingError(
            f"dtplan builds on Linux (x86-64 or aarch64) and on macOS (arm64), but this Python is for {system} {machine}."
            " On Windows, use WSL."
        )
    return PLATFORMS[system, machine]


def source_time() -> int:
    """The time of every file in the packages."""
    if given := os.environ.get("SOURCE_DATE_EPOCH"):
        if not re.fullmatch(r"[0-9]+", given) or int(given) >= 2**32:
            raise PackagingError(f"SOURCE_DATE_EPOCH must be seconds since 1970, not {given}")
        return int(given)
    if not Path(".git").exists():
        raise PackagingError("this is not a git checkout, so set SOURCE_DATE_EPOCH to the time of the sources")
    return int(run("git", "log", "-1", "--no-show-signature", "--format=%ct"))


def read_file(path: Path) -> File:
    if path.is_symlink():
        return File(link=os.readlink(path))
    return File(path.read_bytes(), executable=path.parent.name == "bin")


def installed(build: Path, component: str) -> Tree:
    with tempfile.TemporaryDirectory() as prefix:
        run("cmake", "--install", build, "--strip", "--component", component, "--prefix", prefix)
        paths = (path for path in Path(prefix).rglob("*") if not path.is_dir())
        return {str(path.relative_to(prefix)): read_file(path) for path in paths}


def read_release(build: Path) -> Release:
    version = run(build / "dtplan", "--version").split()[-1]
    return Release(version, this_platform(), source_time(), installed(build, "program"), installed(build, "library"))


def licences(release: Release) -> Tree:
    return {path.removeprefix(LICENCES): file for path, file in release.program.items() if path.startswith(LICENCES)}
