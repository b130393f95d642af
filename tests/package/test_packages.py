import base64
import csv
import hashlib
import os
import re
import shutil
import sys
import tarfile
import zipfile
from email import message_from_string

import pytest

from .conftest import EPOCH
from .support import (
    BINARY,
    LIBRARY,
    PLATFORM,
    ROOT,
    assert_compiled_nothing_new,
    assert_does_the_main_job,
    build_environment,
    files_under,
    linux_only,
    run,
    run_as_user,
    system_tool,
    version,
)

pytestmark = pytest.mark.release_only


def pip(*arguments, **options):
    return run(sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", *arguments, **options)


def install_wheel(made, environment):
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    pip("--python", environment / "bin/python", "install", "--no-index", "--find-links", made.dist, "dtplan")


@pytest.fixture(params=["install", "tarball", pytest.param("deb", marks=linux_only), "wheel"])
def prefix(request, made, tmp_path):
    target = tmp_path / "installed"
    if request.param == "install":
        return made.prefix
    if request.param == "tarball":
        run("tar", "-xf", made.package(".tar.gz"), "-C", tmp_path)
        return tmp_path / f"dtplan-{version()}-{PLATFORM.name}"
    if request.param == "deb":
        run(system_tool("dpkg-deb"), "--extract", made.package(".deb"), target)
        return target / "usr"
    install_wheel(made, target)
    return target


def test_it_runs_with_the_build_environment_gone(prefix, tmp_path):
    assert_does_the_main_job(prefix / "bin/dtplan", tmp_path)


def test_it_holds_the_licences_schemas_manual_and_completions(prefix):
    (licences,) = {path.parent for path in prefix.rglob("third-party")}
    copies = {
        licences / "LICENSE": ROOT / "LICENSE",
        **{licences / "third-party" / path.name: path for path in (ROOT / "packaging/third-party").iterdir()},
        **{prefix / "share/dtplan/schemas" / name: path for name, path in files_under(ROOT / "schemas").items()},
    }
    for copy, original in copies.items():
        assert copy.read_bytes() == original.read_bytes(), copy
    scripts = {"bash": "bash-completion/completions/dtplan", "zsh": "zsh/*/_dtplan", "fish": "fish/*/dtplan.fish"}
    for shell, pattern in scripts.items():
        (script,) = (prefix / "share").glob(pattern)
        assert script.read_text() == run(BINARY, "completions", shell).stdout
    (page,) = prefix.glob("share/man/man1/dtplan.1*")
    assert run("gzip", "--decompress", "--force", "--stdout", page).stdout == run(BINARY, "manual").stdout


def test_the_index_of_licences_lists_each_text():
    folder = ROOT / "packaging/third-party"
    listed = re.findall(r"`(.+?\.txt)`", (folder / "README.md").read_text())
    assert sorted(listed) == sorted(path.name for path in folder.glob("*.txt"))


def test_no_file_names_the_build_environment_or_a_checkout(made):
    for name, path in files_under(made.prefix).items():
        for folder in (build_environment(), made.clone, made.prefix, f"{ROOT}/src", f"{ROOT}/build"):
            assert os.fsencode(folder) not in path.read_bytes(), f"{name} names {folder}"


@linux_only
def test_the_binaries_are_stripped(made):
    for binary in ("bin/dtplan", LIBRARY):
        sections = run(build_environment() / "bin/llvm-readelf", "--sections", made.prefix / binary).stdout
        assert ".text" in sections
        assert ".symtab" not in sections
        assert ".debug_" not in sections


@linux_only
def test_it_runs_on_glibc_2_28_itself(made, tmp_path):
    (loader,) = build_environment().glob("*/sysroot/lib64/ld-2.28.so")
    glibc = tmp_path / "glibc"
    glibc.mkdir()
    for name in (loader.name, "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0"):
        shutil.copy(loader.parent / name, glibc)
    launcher = [glibc / loader.name, "--inhibit-cache", "--library-path", glibc]
    assert_does_the_main_job(made.prefix / "bin/dtplan", tmp_path, launcher)


def test_it_knows_time_zones_without_the_build_environment(made):
    task = "CREATE TASK t WAREHOUSE = w SCHEDULE = 'USING CRON 0 9 * * * {}' AS SELECT 1; ALTER TASK t RESUME;"
    check = [made.prefix / "bin/dtplan", "check", "-", "--fail-on", "never"]
    assert "is not a time zone" in run_as_user(*check, input=task.format("Asia/Tokio"), cwd=made.folder).stdout
    assert "Asia/Tokyo" not in run_as_user(*check, input=task.format("Asia/Tokyo"), cwd=made.folder).stdout


def test_the_clone_took_its_objects_from_the_cache(made):
    assert_compiled_nothing_new(made.folder / "ccache.log")


def test_another_checkout_makes_the_same_bytes(made, tmp_path):
    path = f"{build_environment()}/bin:{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "SOURCE_DATE_EPOCH": str(EPOCH), "TZ": "XYZ-9"}
    run(sys.executable, "-m", "scripts.package", BINARY.parent, tmp_path, cwd=ROOT, env=env)
    assert (tmp_path / "SHA256SUMS").read_text() == (made.dist / "SHA256SUMS").read_text()


def test_the_checksums_cover_each_package(made):
    tool = "shasum" if PLATFORM.system == "macos" else "sha256sum"
    checked = re.findall(r"(.+): OK", run(tool, "--check", "SHA256SUMS", cwd=made.dist, env={}).stdout)
    assert set(checked) == set(files_under(made.dist)) - {"SHA256SUMS"}
    assert len(checked) == (4 if PLATFORM.debian else 3)


def test_the_tarball_has_the_commits_time_and_no_owner(made):
    with tarfile.open(made.package(".tar.gz")) as archive:
        assert {(entry.mtime, entry.uid, entry.gid) for entry in archive} == {(EPOCH, 0, 0)}
        assert {entry.mode for entry in archive if not entry.issym()} == {0o644, 0o755}
        assert {entry.name.partition("/")[2] for entry in archive if not entry.isdir()} == set(files_under(made.prefix))


@linux_only
def test_dpkg_installs_verifies_and_removes_the_deb(made, tmp_path):
    deb = made.package(".deb")
    fields = message_from_string(run(system_tool("dpkg-deb"), "--field", deb).stdout)
    assert (fields["Version"], fields["Depends"]) == (version(), "libc6 (>= 2.28)")
    assert {"git", "libcurl4", "libssl3"} <= set(re.findall(r"[\w-]+", fields["Recommends"]))

    (tmp_path / "var/lib/dpkg").mkdir(parents=True)
    dpkg = [system_tool("dpkg"), f"--root={tmp_path}", f"--log={tmp_path}/log", "--force-not-root,bad-path,depends"]
    run(*dpkg, "--install", deb)
    assert run(tmp_path / "usr/bin/dtplan", "--version").stdout == f"dtplan {version()}\n"
    assert run(*dpkg, "--verify", "dtplan").stdout == ""
    (tmp_path / "usr/share/doc/dtplan/copyright").write_text("changed")
    assert "copyright" in run(*dpkg, "--verify", "dtplan").stdout
    run(*dpkg, "--purge", "dtplan")
    assert files_under(tmp_path / "usr") == {}


def test_the_wheel_records_each_file(made):
    with zipfile.ZipFile(made.package(".whl")) as wheel:
        info = f"dtplan-{version()}.dist-info"
        *rows, last = csv.reader(wheel.read(f"{info}/RECORD").decode().splitlines())
        assert last == [f"{info}/RECORD", "", ""]
        assert [row[0] for row in (*rows, last)] == wheel.namelist()
        for name, digest, size in rows:
            content = wheel.read(name)
            assert base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=") == hashlib.sha256(content).digest()
            assert int(size) == len(content)
        for name in message_from_string(wheel.read(f"{info}/METADATA").decode()).get_all("License-File"):
            assert f"{info}/licenses/{name}" in wheel.namelist()
        assert f"Tag: py3-none-{PLATFORM.wheel}\n" in wheel.read(f"{info}/WHEEL").decode()


@linux_only
@pytest.mark.parametrize(("platform", "code"), [("manylinux_2_28", 0), ("manylinux_2_27", 1)])
def test_pip_takes_the_wheel_only_for_a_new_enough_glibc(made, tmp_path, platform, code):
    offline = ["--no-index", "--find-links", made.dist, "--only-binary=:all:"]
    pip("download", *offline, "--platform", f"{platform}_{PLATFORM.machine}", "--dest", tmp_path, "dtplan", expect=code)


def test_pip_removes_what_it_installed(made, tmp_path):
    install_wheel(made, tmp_path)
    pip("--python", tmp_path / "bin/python", "uninstall", "--yes", "dtplan")
    assert [name for name in files_under(tmp_path) if "dtplan" in name] == []
