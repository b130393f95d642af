"""Packaging for each platform, with small C libraries that are linked for it in place of dtplan."""

import io
import os
import re
import shutil
import tarfile

import pytest
import yaml

from scripts.package.deb import make_deb
from scripts.package.platforms import MACOS, PLATFORMS
from scripts.package.portability import faults
from scripts.package.release import Release
from scripts.package.tarball import make_tarball
from scripts.package.wheel import dist_info, make_wheel

from .support import ROOT, build_environment, run

pytestmark = pytest.mark.release_only

INTEL, ARM, MAC = PLATFORMS["Linux", "x86_64"], PLATFORMS["Linux", "aarch64"], PLATFORMS["Darwin", "arm64"]


@pytest.fixture
def link(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{build_environment()}/bin:{os.environ['PATH']}")
    (tmp_path / "empty.c").write_text("int answer;")

    def library(target, *options, name="made"):
        clang = ["clang", "--no-default-config", f"--target={target}", "-fuse-ld=lld", "-shared", "-nostdlib"]
        run(*clang, "empty.c", "-o", name, *options, cwd=tmp_path)
        return (tmp_path / name).read_bytes()

    return library


@pytest.mark.parametrize(
    ("platform", "name", "tag"),
    [
        (INTEL, "linux-x86_64", "manylinux_2_28_x86_64"),
        (ARM, "linux-aarch64", "manylinux_2_28_aarch64"),
        (MAC, "macos-arm64", "macosx_14_0_arm64"),
    ],
)
def test_the_packages_name_their_platform(platform, name, tag):
    release = Release("1.0.0", platform, 0, {}, {})
    assert make_tarball(release)[0] == f"dtplan-1.0.0-{name}.tar.gz"
    assert make_wheel(release)[0] == f"dtplan-1.0.0-py3-none-{tag}.whl"
    assert f"Tag: py3-none-{tag}\n".encode() in dist_info(release)[1]["WHEEL"].content


def test_the_deb_for_aarch64_says_arm64():
    name, content = make_deb(Release("1.0.0", ARM, 0, {}, {}))
    assert name == "dtplan_1.0.0_arm64.deb"
    with tarfile.open(fileobj=io.BytesIO(content[content.index(b"\xfd7zXZ") :])) as control:
        assert b"\nArchitecture: arm64\n" in control.extractfile("./control").read()


def test_a_binary_passes_only_for_its_own_platform(link):
    targets = {"x86_64-linux-gnu": INTEL, "aarch64-linux-gnu": ARM, "arm64-apple-macos14": MAC}
    for target, own in {**targets, "x86_64-apple-macos14": None}.items():
        binary = link(target)
        for platform in PLATFORMS.values():
            assert faults(binary, platform) == ([] if platform == own else [f"is not for {platform.name}"]), target


def test_a_mac_binary_may_need_only_the_systems_libraries(link):
    target = "arm64-apple-macos14"
    link(target, "-Wl,-install_name,/usr/lib/libc++.1.dylib", name="system.dylib")
    link(target, "-Wl,-install_name,@rpath/libc++.1.dylib", name="conda.dylib")
    assert faults(link(target, "system.dylib", "-Wl,-install_name,@rpath/libdtplan.dylib"), MAC) == []
    assert faults(link(target, "conda.dylib", "-Wl,-rpath,/opt/my tools/lib"), MAC) == [
        "needs @rpath/libc++.1.dylib",
        "looks for libraries in /opt/my tools/lib",
    ]
    assert faults(link(target, "-Wl,-weak_library,conda.dylib"), MAC) == ["needs @rpath/libc++.1.dylib"]


@pytest.mark.parametrize(("oldest", "found"), [("13.3", []), ("14.1", ["needs macOS 14.1"])])
def test_a_mac_binary_may_not_need_a_newer_macos(link, oldest, found):
    assert faults(link(f"arm64-apple-macos{oldest}"), MAC) == found


def test_the_build_is_for_the_macos_that_the_packages_promise():
    assert f"MACOSX_DEPLOYMENT_TARGET={MACOS[0]}.{MACOS[1]}\n" in (ROOT / "scripts/environment.sh").read_text()


def test_antlrs_runtime_has_the_version_of_its_generator():
    (version,) = set(re.findall(r"- antlr[\w-]*=(\S+)", (ROOT / "environment.yml").read_text()))
    assert f"runtime-{version}-source.zip" in (ROOT / "scripts/antlr/CMakeLists.txt").read_text()


def test_actionlint_accepts_the_release_workflow():
    run("actionlint", ".github/workflows/release.yml", cwd=ROOT)


def test_the_actions_cache_key_is_the_same_without_gnus_sha256sum(tmp_path):
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]["run"]
    keys = []
    for hasher in filter(shutil.which, ("sha256sum", "shasum")):
        folder = tmp_path / hasher
        folder.mkdir()
        for tool in ("bash", "find", "sort", "xargs", hasher):
            (folder / tool).symlink_to(shutil.which(tool))
        env = {"PATH": str(folder), "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_OUTPUT": str(folder / "output")}
        run("bash", "-eo", "pipefail", "-c", step, env=env)
        keys.append((folder / "output").read_text())
    (key,) = set(keys)
    assert re.fullmatch(r"hash=[0-9a-f]{32}\n", key)
