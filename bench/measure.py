"""Timing whole processes."""

import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path


def best_seconds(
    command: Sequence[str | Path], cwd: Path | None = None, runs: int = 5, env: Mapping[str, str] | None = None
) -> float:
    """The shortest wall time of several runs. Exit code 1 means findings; any higher one is a failure."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
            raise RuntimeError(f"{command[0]} failed: {done.stderr.decode(errors='replace')}")
    return min(times)
