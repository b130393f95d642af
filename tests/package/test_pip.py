"""`pip install git+URL` with Python 3.9, on a PATH with no compiler, conda, curl or node."""

import os
import shutil
import tarfile
import zipfile
from functools import cache
from pathlib import Path

import pytest

from .conftest import publish_working_tree
from .support import (
    BINARY,
    ROOT,
    assert_compiled_nothing_new,
    assert_does_the_main_job,
    bare_path,
    build_environment,
    files_under,
    run,
    version,
)

pytestmark = pytest.mark.release_only


@cache
def oldest_python():
    script = "source scripts/environment.sh && use_environment tests/package/python-environment.yml && which python"
    return Path(run("bash", "-c", script, cwd=ROOT).stdout.strip())


class User:
    def __init__(self, folder):
        self.origin, self.venv = folder / "origin", folder / "venv"
        publish_working_tree(self.origin)
        self.env = {"HOME": str(folder), "PATH": str(bare_path(folder / "bin", "git"))}

    def pip_install(self, source, expect=0, **variables):
        run(oldest_python(), "-m", "venv", self.venv)
        pip = [self.venv / "bin/pip", "install", "--verbose", "--no-index", "--no-cache-dir", source]
        done = run(*pip, env=self.env | variables, expect=expect, timeout=3600, start_new_session=True)
        return done.stdout + done.stderr

    def call_hook(self, hook, folder, cwd=None, expect=0):
        folder.mkdir()
        script = f"import sys; from package import backend; print(backend.{hook}(sys.argv[1]))"
        env = self.env | {"PYTHONPATH": "scripts"}
        return run(oldest_python(), "-c", script, folder, cwd=cwd or self.origin, env=env, expect=expect)


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def test_pip_builds_and_installs_from_a_git_url(user, tmp_path):
    """The toolchain and the compiler's cache are this checkout's, so the build has little to compile."""
    toolchain, log = build_environment(), tmp_path / "ccache.log"
    objects = run(toolchain / "bin/ccache", "--get-config", "cache_dir").stdout.strip()
    shared = {"DTPLAN_CACHE": str(toolchain.parent), "CCACHE_DIR": objects, "CCACHE_STATSLOG": str(log)}
    said = user.pip_install(f"git+{user.origin.as_uri()}", CXXFLAGS="--for-another-compiler", **shared)
    assert f"Successfully installed dtplan-{version()}" in said
    assert "step 1 of " in said
    assert "libdtplan." not in said
    shutil.rmtree(user.origin)
    assert_does_the_main_job(user.venv / "bin/dtplan", tmp_path)
    printed = {
        "man/man1/dtplan.1": ["manual"],
        "bash-completion/completions/dtplan": ["completions", "bash"],
        "zsh/site-functions/_dtplan": ["completions", "zsh"],
        "fish/vendor_completions.d/dtplan.fish": ["completions", "fish"],
    }
    for path, arguments in printed.items():
        assert (user.venv / "share" / path).read_text() == run(BINARY, *arguments).stdout
    assert_compiled_nothing_new(log)


def test_a_toolchain_that_cannot_be_fetched_is_a_plain_error(user, tmp_path):
    mirror = (tmp_path / "no-releases").as_uri()
    said = user.pip_install(f"git+{user.origin.as_uri()}", expect=1, DTPLAN_MICROMAMBA_MIRROR=mirror)
    assert "dev: could not download micromamba. Check the network" in said
    assert "dtplan: the build stopped for the reason above" in said
    assert "Traceback" not in said
    assert not (user.venv / "bin/dtplan").exists()


def test_the_metadata_needs_no_toolchain_and_is_the_wheels(user, made, tmp_path):
    name = user.call_hook("prepare_metadata_for_build_wheel", tmp_path / "metadata").stdout.strip()
    prepared = {path: file.read_bytes() for path, file in files_under(tmp_path / "metadata").items()}
    with zipfile.ZipFile(made.package(".whl")) as wheel:
        paths = [path for path in wheel.namelist() if path.startswith(name) and not path.endswith("/RECORD")]
        assert prepared == {path: wheel.read(path) for path in paths}
    assert not (tmp_path / ".cache").exists()


def test_the_sdist_holds_the_sources_and_describes_itself_without_git(user, tmp_path):
    name = user.call_hook("build_sdist", tmp_path / "dist").stdout.strip()
    assert name == f"dtplan-{version()}.tar.gz"
    with tarfile.open(tmp_path / "dist" / name) as archive:
        archive.extractall(tmp_path, filter="data")
    sources = tmp_path / f"dtplan-{version()}"
    tracked = run("git", "ls-files", "-z", cwd=user.origin).stdout.split("\0")[:-1]
    assert set(files_under(sources)) == {*tracked, "PKG-INFO"}
    assert os.access(sources / "dev", os.X_OK)

    info = user.call_hook("prepare_metadata_for_build_wheel", tmp_path / "metadata", cwd=sources).stdout.strip()
    assert (tmp_path / "metadata" / info / "METADATA").read_text() == (sources / "PKG-INFO").read_text()
    assert "made in a git checkout" in user.call_hook("build_sdist", tmp_path / "again", sources, expect=1).stderr


def test_the_actions_script_starts_on_the_oldest_python():
    done = run(oldest_python(), ROOT / "scripts/action.py", env={"INPUT_BINARY": "/no/dtplan"}, expect=2)
    assert "could not run dtplan" in done.stdout
