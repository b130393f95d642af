"""Timing whole processes."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

missed_targets: list[str] = []


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    megabytes: float  # resident, at the peak


def run_once(command: Command, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> Run:
    """Exit code 1 means findings; any other but 0 is a failure."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    is_dtplan = Path(command[0]).name == "dtplan"
    if process.returncode != 0 and (process.returncode != 1 or not is_dtplan):
        raise RuntimeError(f"{command[0]} failed: {said}")
    return Run(seconds, usage.ru_maxrss / 1024)


def best_seconds(
    command: Command, cwd: Path | None = None, runs: int = 5, env: Mapping[str, str] | None = None
) -> float:
    return min(run_once(command, cwd, env) for _ in range(runs)).seconds


def in_turns(commands: Sequence[Command], runs: int, cwd: Path | None = None) -> list[tuple[Run, ...]]:
    """The runs of each. They take turns, so that a busy moment of the machine does not favour one."""
    os.sync()  # or the kernel takes a core meanwhile, to write out the input that was just made
    rounds = [[run_once(command, cwd) for command in commands] for _ in range(runs)]
    return list(zip(*rounds, strict=True))


def best_in_turns(commands: Sequence[Command], runs: int, cwd: Path | None = None) -> list[Run]:
    return [min(each) for each in in_turns(commands, runs, cwd)]


def judge(result: str, target: str, met: bool) -> None:
    print(f"{result} ({'meets' if met else 'MISSES'} the target of {target})", flush=True)
    if not met:
        missed_targets.append(result)
