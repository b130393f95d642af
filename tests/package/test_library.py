"""An outside project builds with the system's own compiler and CMake, against an unpacked tarball."""

import json
import shutil

import pytest

from .support import BINARY, ROOT, SYSTEM_PATH, build_environment, linux_only, run, run_as_user, system_tool

pytestmark = pytest.mark.release_only

STRICT = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
# Strings and containers are then laid out unlike the library's, and ASan sees who frees what.
OTHER_RUNTIME = "-D_GLIBCXX_USE_CXX11_ABI=0 -D_GLIBCXX_DEBUG -fsanitize=address"


@pytest.mark.parametrize("flags", ["", OTHER_RUNTIME], ids=["plain", "another runtime"])
def test_the_example_gets_a_plan_and_catches_an_error(made, tmp_path, flags):
    run("tar", "-xf", made.package(".tar.gz"), "--strip-components=1", "-C", tmp_path)
    shutil.copytree(ROOT / "examples/library", tmp_path / "example")
    shutil.copytree(ROOT / "samples/shop", tmp_path / "shop")
    settings = [
        f"-DCMAKE_PREFIX_PATH={tmp_path}",
        f"-DCMAKE_CXX_COMPILER={system_tool('g++')}",
        f"-DCMAKE_CXX_FLAGS={STRICT} {flags}",
        "-DCMAKE_CXX_STANDARD=11",  # the package must raise it
        "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON",  # so that the warnings cover dtplan's headers
    ]
    for arguments in (["-S", "example", "-B", "build", *settings], ["--build", "build"]):
        run_as_user(system_tool("cmake"), *arguments, path=SYSTEM_PATH, cwd=tmp_path)

    plan = json.loads(run(BINARY, "plan", "shop", "--format", "json", cwd=tmp_path).stdout)
    expected = []
    for table in plan["dynamic_tables"]:
        expected.append(f"{table['name']}: {table['refresh_mode'] or 'none'}")
        expected += [f"  {reason['message']}" for reason in table["reasons"]]
    *tables, total = run_as_user("build/list_tables", "shop", cwd=tmp_path).stdout.splitlines()
    assert tables == expected
    assert float(total.split()[0]) == pytest.approx(plan["totals"]["credits_per_month"]["expected"], rel=1e-3)

    error = run_as_user("build/list_tables", "no/such/folder", cwd=tmp_path, expect=2).stderr
    assert error.startswith("list_tables: ")
    assert "no/such/folder" in error


@pytest.mark.parametrize(("wanted", "code"), [("0.1", 0), ("0.2", 0), ("1.0", 1)])
def test_a_project_that_asks_for_an_earlier_version_finds_this_one(made, tmp_path, wanted, code):
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(user NONE)", f"find_package(dtplan {wanted} REQUIRED)"]
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    settings = [f"-DCMAKE_PREFIX_PATH={made.prefix}", f"-DCMAKE_MAKE_PROGRAM={build_environment()}/bin/ninja"]
    run(build_environment() / "bin/cmake", "-B", "build", "-G", "Ninja", *settings, cwd=tmp_path, expect=code)


@linux_only
def test_the_library_exports_only_its_two_functions(made):
    nm = [build_environment() / "bin/llvm-nm", "--dynamic", "--defined-only", "--just-symbol-name"]
    assert run(*nm, made.prefix / "lib/libdtplan.so").stdout.split() == ["dtplan_free", "dtplan_plan"]
