"""Packaging a build that would not run on the user's machine fails, and writes nothing."""

import os
import sys

import pytest

from .support import ROOT, build_environment, linux_only, run

pytestmark = [pytest.mark.release_only, linux_only]

PROGRAM = """
int puts(const char*), helper(void);
int main(void) { puts("dtplan 1.0.0"); return CALL; }
"""


def package(folder, *link_options, call="0", epoch="0", expect=2):
    """Packages a stand-in build, whose program is linked with the options given."""
    (folder / "main.c").write_text(PROGRAM)
    compile_c(folder, "main.c", f"-DCALL={call}", "-o", "dtplan", *link_options)
    (folder / "cmake_install.cmake").write_text(
        f'file(INSTALL "{folder}/dtplan" DESTINATION "${{CMAKE_INSTALL_PREFIX}}/bin" TYPE EXECUTABLE)'
    )
    path = f"{build_environment()}/bin:{os.environ['PATH']}"
    env = {"PATH": path, "SOURCE_DATE_EPOCH": epoch, "LD_LIBRARY_PATH": str(folder)}
    done = run(sys.executable, "-m", "scripts.package", folder, folder / "dist", cwd=ROOT, env=env, expect=expect)
    assert (folder / "dist").exists() == (expect == 0)
    return done.stderr


def compile_c(folder, *arguments):
    (sysroot,) = build_environment().glob("*/sysroot")
    run(build_environment() / "bin/clang", "--no-default-config", f"--sysroot={sysroot}", *arguments, cwd=folder)


def library_with_version(folder, version):
    (folder / "helper.c").write_text("int helper(void) { return 0; }")
    (folder / "versions").write_text(f"{version} {{ global: helper; }};")
    compile_c(folder, "helper.c", "-shared", "-fPIC", "-Wl,--version-script=versions", "-o", "libhelper.so")
    return "-L.", "-lhelper"


def test_a_portable_program_passes_even_with_a_time_before_zip_existed(tmp_path):
    package(tmp_path, expect=0)


@pytest.mark.parametrize(
    ("version", "refused"),
    [("GLIBC_2.3.4", False), ("GLIBC_2.28", False), ("GLIBC_2.29", True), ("GLIBC_ABI_DT_RELR", True)],
)
def test_another_library_and_a_newer_symbol_are_refused(tmp_path, version, refused):
    message = package(tmp_path, *library_with_version(tmp_path, version), call="helper()")
    assert "bin/dtplan needs libhelper.so" in message
    assert (f"bin/dtplan needs symbols of {version}" in message) == refused


def test_a_run_path_is_refused(tmp_path):
    assert "bin/dtplan looks for libraries in /opt/tools/lib" in package(tmp_path, "-Wl,-rpath,/opt/tools/lib")


def test_a_time_that_is_no_number_is_refused(tmp_path):
    assert "SOURCE_DATE_EPOCH must be seconds" in package(tmp_path, epoch="yesterday")


@pytest.mark.parametrize("arguments", [["install"], ["install", ""], ["install", "--prefix=a"], ["package", "a", "b"]])
def test_dev_refuses_wrong_arguments(arguments):
    assert run(ROOT / "dev", *arguments, expect=2).stderr.startswith("dev: ")
