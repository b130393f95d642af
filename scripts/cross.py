"""Compile every source file for the other machines with zig's Clang, without linking.

usage: cross.py BUILD [TARGET...] [BATCH...]

The commands are those of BUILD. A BATCH is the start of a name such as `cli/unity_0`, so `cli` is the whole folder.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = Path(os.environ["CMAKE_PREFIX_PATH"]) / "include"
OLDEST_MACOS = re.findall(r"set\(CMAKE_OSX_DEPLOYMENT_TARGET ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[0]
AVAILABILITY = "_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS"
TARGETS = {
    # zig would link a libc++ of its own. A real build links the system's, so what that lacks must be an error.
    "aarch64-macos": ["-target", f"aarch64-macos.{OLDEST_MACOS}", f"-U{AVAILABILITY}", f"-D{AVAILABILITY}=1"],
    "aarch64-linux-gnu": ["-target", "aarch64-linux-gnu.2.28", "-fsigned-char"],
}
CHEAPEST = ["-O0", "-g0", "-fno-sanitize=undefined"]
# zig brings back a function of C++14 that has the name of C++23's std::unexpected.
STANDARD = "-U_LIBCPP_ENABLE_CXX17_REMOVED_UNEXPECTED_FUNCTIONS"
AS_HEADER = shlex.split(
    "-x c++-header -fpch-instantiate-templates -Xclang -fno-pch-timestamp -Wno-pragma-system-header-outside-header"
)


def options_of(command: str) -> list[str]:
    """The options that say what the code means, and what to warn of."""
    kept = re.findall(r" (-isystem \S+|-[DIW]\S+|-std=\S+|-w(?= ))", command)
    return shlex.split(" ".join(kept))


def precompiled_header_of(command: str) -> str | None:
    found = re.search(r"-include -Xclang (\S+)", command)
    return found[1] if found else None


def zig(target: str, command: str, *arguments: str | Path) -> bool:
    options = [*TARGETS[target], *CHEAPEST, STANDARD, *options_of(command), "-idirafter", str(LIBRARIES)]
    done = subprocess.run(["zig", "c++", *options, *arguments], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(f"{target}: {arguments[-1]}\n{done.stderr}", flush=True)
    return done.returncode == 0


def compile_for(target: str, build: Path, batches: dict[str, dict[str, str]], entries: list[dict[str, str]]) -> bool:
    output = build / "cross" / target
    output.mkdir(parents=True, exist_ok=True)
    headers = {precompiled_header_of(entry["command"]) for entry in batches.values()}

    def precompiled(header: str) -> Path:
        return output / f"{Path(header).parent.stem}.pch"

    def precompile(entry: dict[str, str]) -> bool:
        header = entry["file"].removesuffix(".cxx")
        return header not in headers or zig(target, entry["command"], *AS_HEADER, "-o", precompiled(header), header)

    def compile_batch(name: str) -> bool:
        command, file = batches[name]["command"], batches[name]["file"]
        header = precompiled_header_of(command)
        shared: list[str | Path] = ["-include-pch", precompiled(header)] if header else []
        return zig(target, command, *shared, "-o", output / f"{name.replace('/', '-')}.o", "-c", "-x", "c++", file)

    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))) as pool:
        if not all(pool.map(precompile, entries)):
            return False
        failed = [name for name, passed in zip(batches, pool.map(compile_batch, batches), strict=True) if not passed]
    print(f"{target}: {len(batches) - len(failed)} of {len(batches)} batches compile", flush=True)
    if failed:
        print(f"to try the others again: ./dev cross {target}", *failed, flush=True)
    return not failed


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    targets = [name for name in sys.argv[2:] if name in TARGETS] or list(TARGETS)
    wanted = tuple(name for name in sys.argv[2:] if name not in TARGETS) or ("",)
    entries = json.loads((build / "compile_commands.json").read_text())
    batches = {}
    for entry in entries:
        file, output = Path(entry["file"]), Path(entry["output"])
        if output.is_relative_to(build / "src") and not file.name.startswith("cmake_pch"):
            batches[f"{output.relative_to(build / 'src').parts[0]}/{file.stem.removesuffix('_cxx')}"] = entry
    if unknown := [start for start in wanted if not any(name.startswith(start) for name in batches)]:
        print(f"cross: {unknown[0]} is no target and no batch; there are:", *TARGETS, *batches, file=sys.stderr)
        return 2
    chosen = {name: entry for name, entry in batches.items() if name.startswith(wanted)}
    files = [Path(entry["file"]) for entry in batches.values()]
    generated = [file.relative_to(build) for file in files if file.parent.name == "generated"]
    subprocess.run(["ninja", "--quiet", *generated], cwd=build, check=True)
    os.environ["ZIG_GLOBAL_CACHE_DIR"] = os.environ["ZIG_LOCAL_CACHE_DIR"] = str(build / "cross/cache")
    results = [compile_for(target, build, chosen, entries) for target in targets]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
