"""Holds a binary to what the packages promise: it needs only the system's own libraries, in their oldest version."""

import re
import tempfile

from .platforms import GLIBC, MACOS, Platform
from .release import PackagingError, Tree, run

ELF = b"\x7fELF"
MACH_O = b"\xcf\xfa\xed\xfe"
ELF_MACHINES = {"x86_64": ("X86-64", "ld-linux-x86-64.so.2"), "aarch64": ("AArch64", "ld-linux-aarch64.so.1")}
GLIBC_LIBRARIES = {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1"}
MACOS_FOLDERS = ("/usr/lib/", "/System/Library/")


def describe(binary: bytes, *tool: str) -> str:
    with tempfile.NamedTemporaryFile() as file:
        file.write(binary)
        file.flush()
        return run(*tool, file.name)


def is_in_oldest_glibc(version: str) -> bool:
    numbers = re.fullmatch(r"GLIBC_(\d+)\.(\d+)(\.\d+)?", version)
    return numbers is not None and (int(numbers[1]), int(numbers[2])) <= GLIBC


def linux_faults(binary: bytes, platform: Platform) -> list[str]:
    facts = describe(binary, "llvm-readelf", "--file-header", "--dynamic", "--version-info")
    machine, loader = ELF_MACHINES[platform.machine]
    libraries = set(re.findall(r"\(NEEDED\).*\[(.*)\]", facts))
    versions = set(re.findall(r"Name: (\S+) +Flags:", facts))
    return [
        *([] if re.search(f"Machine:.*{machine}", facts) else [f"is not for {platform.name}"]),
        *(f"needs {library}" for library in sorted(libraries - GLIBC_LIBRARIES - {loader})),
        *(f"needs symbols of {version}" for version in sorted(versions) if not is_in_oldest_glibc(version)),
        *(f"looks for libraries in {path}" for path in re.findall(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", facts)),
    ]


def macos_faults(binary: bytes, platform: Platform) -> list[str]:
    facts = describe(binary, "llvm-objdump", "--macho", "--private-headers")
    # LC_ID_DYLIB is a library's own name. Every other such command loads one.
    libraries = re.findall(r"cmd LC_(?!ID_)\w+_DYLIB\n.*\n +name (.*) \(offset", facts)
    versions = [(int(major), int(minor)) for major, minor in re.findall(r"minos (\d+)\.(\d+)", facts)]
    return [
        *([] if re.search(r"MH_MAGIC_64 +ARM64 ", facts) else [f"is not for {platform.name}"]),
        *(f"needs {library}" for library in libraries if not library.startswith(MACOS_FOLDERS)),
        *(f"needs macOS {major}.{minor}" for major, minor in versions if (major, minor) > MACOS),
        *(f"looks for libraries in {path}" for path in re.findall(r"cmd LC_RPATH\n.*\n +path (.*) \(offset", facts)),
    ]


def faults(binary: bytes, platform: Platform) -> list[str]:
    magic, check = (MACH_O, macos_faults) if platform.system == "macos" else (ELF, linux_faults)
    return check(binary, platform) if binary.startswith(magic) else [f"is not for {platform.name}"]


def require_portable(tree: Tree, platform: Platform) -> None:
    binaries = {path: file.content for path, file in tree.items() if file.content.startswith((ELF, MACH_O))}
    found = [f"\n  {path} {fault}" for path, binary in sorted(binaries.items()) for fault in faults(binary, platform)]
    if found:
        system, (major, minor) = ("macOS", MACOS) if platform.system == "macos" else ("glibc", GLIBC)
        raise PackagingError(f"a package may need only {system} {major}.{minor}, but:{''.join(found)}")
