import fcntl
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from .support import ROOT, run

EPOCH = 1_700_000_000


@dataclass
class Made:
    folder: Path

    def __post_init__(self):
        self.clone, self.prefix, self.dist = self.folder / "clone", self.folder / "my prefix", self.folder / "dist"

    def package(self, suffix):
        (path,) = self.dist.glob(f"*{suffix}")
        return path


def publish_working_tree(origin):
    """A repository with the files as they are now, so that an edit is tested before it is committed."""
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).stdout.split("\0"):
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_COMMITTER_DATE": f"{EPOCH} +0000"}
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "--force", "."], ["commit", "--message", "Publish"]):
        run(*git, *step, cwd=origin, env={"PATH": os.environ["PATH"], **settings})


def install_and_package_from_a_clone(made):
    """Runs the real commands in a fresh clone, and deletes it.

    That costs no second compile: ccache has the objects from this checkout's build (see cmake/CompilerCache.cmake).
    The clone generates its own parser, precompiles its own headers and does its own linking.
    """
    origin = made.folder / "origin"
    publish_working_tree(origin)
    run("git", "clone", origin.as_uri(), made.clone)
    env = {name: value for name, value in os.environ.items() if name not in ("SOURCE_DATE_EPOCH", "DESTDIR")}
    env["CCACHE_STATSLOG"] = str(made.folder / "ccache.log")
    env["LC_MESSAGES"] = "POSIX"  # another locale shares the objects too; Python itself sets one where none is set
    run(made.clone / "dev", "install", made.prefix.name, cwd=made.folder, env=env, timeout=3600)
    run(made.clone / "dev", "package", cwd=made.folder, env=env, umask=0o077)
    assert run("git", "status", "--porcelain", cwd=made.clone).stdout == ""
    (made.clone / "dist").rename(made.dist)
    shutil.rmtree(made.clone)
    shutil.rmtree(origin)


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """What a clone installed and packaged. The first of pytest's workers to ask makes it for all."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    result = Made(shared / "made")
    with (shared / "made.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not result.folder.exists():
            result.folder.mkdir()
            install_and_package_from_a_clone(result)
    assert result.dist.exists(), "installing or packaging failed in another worker"
    return result
