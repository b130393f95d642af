"""Run clang-tidy on the project's C++ files, skipping those that passed with the same inputs."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ["CMAKE_PREFIX_PATH"]) / "tidy-passed"
INCLUDE = re.compile(rb'^#include "(.+)"', re.MULTILINE)


@cache
def direct_includes(file: Path, folders: tuple[Path, ...]) -> list[Path]:
    places = (
        [folder / name.decode() for folder in (file.parent, *folders)] for name in INCLUDE.findall(file.read_bytes())
    )
    return [header for paths in places if (header := next(filter(Path.is_file, paths), None))]


def own_includes(file: Path, folders: tuple[Path, ...]) -> set[Path]:
    found, pending = set(), [file]
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending += direct_includes(path, folders)
    return found


def fingerprint(file: Path, command: str) -> str:
    words = shlex.split(command)
    folders = [Path(word[2:]) for word in words if word.startswith("-I")]
    folders += [Path(words[i + 1]) for i, word in enumerate(words) if word == "-isystem"]
    settings = [path for folder in file.parents if (path := folder / ".clang-tidy").is_file()]
    digest = hashlib.sha256(command.replace(str(ROOT), "").encode())
    for path in [*settings, *sorted(own_includes(file, tuple(folders)))]:
        digest.update(path.read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def tidy(build: Path, file: Path, command: str) -> bool:
    stamp = PASSED / fingerprint(file, command)
    if stamp.exists():
        return True
    done = subprocess.run(["clang-tidy", "--quiet", "-p", build, file], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    wanted = [Path(name).resolve() for name in sys.argv[2:]] or [ROOT]
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    files = [
        file
        for file in sorted(commands)
        if (file.parent.name == "Unity" or not file.is_relative_to(build))
        and any(file.is_relative_to(path) for path in wanted)
    ]
    PASSED.mkdir(exist_ok=True)
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))
    with ThreadPoolExecutor(jobs) as pool:
        passed = list(pool.map(lambda file: tidy(build, file, commands[file]), files))
    print(f"clang-tidy: {sum(passed)} of {len(files)} files and batches are clean")
    return 0 if files and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
