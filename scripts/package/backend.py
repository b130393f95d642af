"""What pip calls to build dtplan from its sources (PEP 517). It needs only Python's standard library.

The hooks run in the root of the sources. Only `build_wheel` needs the toolchain.
"""

from __future__ import annotations

import contextlib
import os
import platform
import re
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .platforms import GLIBC, MACOS, Platform
from .portability import require_portable
from .release import LICENCES, File, PackagingError, Release, installed, run, source_time, this_platform
from .tarball import gzipped, tar
from .wheel import dist_info, make_wheel, metadata

BUILD = Path("build/release")
# The files that cmake/Install.cmake has the program print. Its own rules for them would link the library too.
PRINTED = {
    "dtplan.1": ["manual"],
    "dtplan": ["completions", "bash"],
    "_dtplan": ["completions", "zsh"],
    "dtplan.fish": ["completions", "fish"],
}
# pip's isolation would hide conda's own modules from it, and the flags are meant for the user's own compiler.
NOT_PASSED_ON = {"PYTHONPATH", "PYTHONNOUSERSITE", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"}
SECONDS_BETWEEN_REPORTS = 20


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    """pip shows what a failed hook printed, so a traceback would only bury the cause."""
    try:
        yield
    except (PackagingError, OSError) as error:
        sys.exit(f"dtplan: {error}")


def require_new_enough_system(target: Platform) -> None:
    """pip would refuse the wheel too, but only after the build."""
    if target.system == "macos":
        name, oldest, found = "macOS", MACOS, run("/usr/bin/sw_vers", "-productVersion").strip()
    else:
        library, version = platform.libc_ver()
        name, oldest, found = "glibc", GLIBC, version if library == "glibc" else "none"
    if tuple(map(int, re.findall(r"\d+", found))) < oldest:
        raise PackagingError(f"this needs {name} {oldest[0]}.{oldest[1]} or newer, but the machine has {found}")


def unbuilt_release() -> Release:
    """What is known before anything is compiled. Its only files are the licences."""
    (version,) = re.findall(r"project\(dtplan VERSION (\S+)", Path("CMakeLists.txt").read_text(encoding="utf-8"))
    sources = {"LICENSE": Path("LICENSE")}
    sources |= {f"third-party/{path.name}": path for path in Path("packaging/third-party").iterdir()}
    licences = {LICENCES + name: File(path.read_bytes()) for name, path in sources.items()}
    is_dated = Path(".git").exists() or os.environ.get("SOURCE_DATE_EPOCH")
    seconds = source_time() if is_dated else int(Path("CMakeLists.txt").stat().st_mtime)
    return Release(version, this_platform(), seconds, licences, {})


def tell_terminal(line: str) -> None:
    """Without --verbose, pip hides a build's output unless it fails."""
    with contextlib.suppress(OSError), open("/dev/tty", "w", encoding="utf-8") as terminal:
        terminal.write(f"\r\x1b[K  dtplan: {line}\n")


def compile_program() -> None:
    env = {name: value for name, value in os.environ.items() if name not in NOT_PASSED_ON}
    env |= {"DTPLAN_PYTHON": sys.executable, "NINJA_STATUS": "step %f of %t: "}
    tell_terminal("compiling from source, which takes some minutes")
    reported = time.monotonic()
    command = ["bash", "./dev", "build", "dtplan"]  # an archive may have lost the script's mode
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as dev:
        for raw in dev.stdout or ():
            sys.stderr.buffer.write(raw)
            sys.stderr.buffer.flush()
            line = raw.decode(errors="replace").rstrip()
            if line.startswith("dev: "):
                tell_terminal(line.removeprefix("dev: "))
            elif line.startswith("step ") and time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                tell_terminal(line.partition(":")[0])
                reported = time.monotonic()
    if dev.returncode != 0:
        raise PackagingError(
            "the build stopped for the reason above. The first build downloads its compiler from conda-forge,"
            " so it needs the network. docs/install.md has the other ways to install."
        )


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    with plain_errors():
        folder, tree = dist_info(unbuilt_release())
        for name, file in tree.items():
            path = Path(metadata_directory, folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)
        return folder


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    with plain_errors():
        release = unbuilt_release()
        require_new_enough_system(release.platform)
        compile_program()
        for file, arguments in PRINTED.items():
            (BUILD / "generated" / file).write_text(run(BUILD / "dtplan", *arguments), encoding="utf-8")
        toolchain = Path("build/environment").read_text(encoding="utf-8").rstrip("\n")
        os.environ["PATH"] = f"{toolchain}/bin{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        release = replace(release, program=installed(BUILD, "program"))
        require_portable(release.program, release.platform)
        name, content = make_wheel(release)
        Path(wheel_directory, name).write_bytes(content)
        return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with plain_errors():
        if not Path(".git").exists():
            raise PackagingError("an sdist holds the files that git tracks, so it must be made in a git checkout")
        release = unbuilt_release()
        paths = [Path(name) for name in run("git", "ls-files", "-z").split("\0")]
        tree = {str(path): File(path.read_bytes(), os.access(path, os.X_OK)) for path in paths if path.is_file()}
        tree["PKG-INFO"] = File(metadata(release).encode())
        root = f"dtplan-{release.version}"
        Path(sdist_directory, f"{root}.tar.gz").write_bytes(gzipped(tar(tree, root, release.time, tarfile.PAX_FORMAT)))
        return f"{root}.tar.gz"
