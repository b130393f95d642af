import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("DTPLAN", ROOT / "build/quick/dtplan")).resolve()


class Workspace:
    """A folder in which the real binary runs."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def run(self, *arguments, **options):
        command = [BINARY, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300, **options)

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--format", "json", **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def tables(self, *arguments):
        """The plan's dynamic tables, by the last part of their names."""
        return {table["table"]: table for table in self.json("plan", *arguments)["dynamic_tables"]}


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def repository():
    """Runs in this repository's root, for the samples."""
    return Workspace(ROOT)
