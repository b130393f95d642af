"""Runs tests/editor/*.test.js, in which the protocols' own client libraries drive the servers."""

import os
import subprocess

import pytest
from conftest import BINARY, BREAKDOWN, ROOT

FOLDER = ROOT / "tests/editor"

# The other files use the servers' threads in no other way, and are slow under ThreadSanitizer.
THREADED = {"actions.test.js", "diagnostics.test.js", "mcp.test.js"}
FILES = [
    pytest.param(path.name, marks=[pytest.mark.threads] if path.name in THREADED else [])
    for path in sorted(FOLDER.glob("*.test.js"))
]


@pytest.mark.parametrize("file", FILES)
def test_with_a_client_library(file):
    environment = {**os.environ, "DTPLAN": str(BINARY)}
    command = ["node", "--test", "--test-reporter=spec", file]
    done = subprocess.run(command, cwd=FOLDER, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not BREAKDOWN.search(done.stdout + done.stderr)
