"""Holds a binary to what the packages promise: x86-64 Linux with glibc 2.28, and nothing else."""

import re
import tempfile

from .release import PackagingError, Tree, run

GLIBC = (2, 28)
GLIBC_LIBRARIES = {"ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1"}


def is_in_oldest_glibc(version: str) -> bool:
    numbers = re.fullmatch(r"GLIBC_(\d+)\.(\d+)(\.\d+)?", version)
    return numbers is not None and (int(numbers[1]), int(numbers[2])) <= GLIBC


def faults(binary: bytes) -> list[str]:
    with tempfile.NamedTemporaryFile() as file:
        file.write(binary)
        file.flush()
        facts = run("llvm-readelf", "--file-header", "--dynamic", "--version-info", file.name)
    libraries = set(re.findall(r"\(NEEDED\).*\[(.*)\]", facts))
    versions = set(re.findall(r"Name: (\S+) +Flags:", facts))
    return [
        *([] if re.search(r"Machine:.*X86-64", facts) else ["is not for x86-64"]),
        *(f"needs {library}" for library in sorted(libraries - GLIBC_LIBRARIES)),
        *(f"needs symbols of {version}" for version in sorted(versions) if not is_in_oldest_glibc(version)),
        *(f"looks for libraries in {path}" for path in re.findall(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", facts)),
    ]


def require_portable(tree: Tree) -> None:
    binaries = {path: file.content for path, file in tree.items() if file.content.startswith(b"\x7fELF")}
    found = [f"\n  {path} {fault}" for path, binary in sorted(binaries.items()) for fault in faults(binary)]
    if found:
        raise PackagingError(f"a package may need only glibc {GLIBC[0]}.{GLIBC[1]}, but:{''.join(found)}")
