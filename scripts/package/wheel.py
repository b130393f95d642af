"""The Python wheel. It holds no Python: pip puts the binary itself on the PATH, so it starts as fast as ever."""

import base64
import hashlib
import io
import stat
import time
import zipfile

from .portability import GLIBC
from .release import DESCRIPTION, LICENCES, SUMMARY, File, Release, Tree, licences

TAG = f"py3-none-manylinux_{GLIBC[0]}_{GLIBC[1]}_x86_64"
EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)


def metadata(release: Release) -> str:
    fields = [
        "Metadata-Version: 2.4",
        "Name: dtplan",
        f"Version: {release.version}",
        f"Summary: {SUMMARY}",
        "License: Apache-2.0, with third-party code under the other licence files",
        *(f"License-File: {path}" for path in sorted(licences(release))),
        "Classifier: Environment :: Console",
        "Classifier: Operating System :: POSIX :: Linux",
        "Classifier: Topic :: Database",
        "Description-Content-Type: text/plain",
    ]
    return "\n".join(fields) + f"\n\n{DESCRIPTION}"


def record(tree: Tree, own_path: str) -> str:
    def digest(file: File) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(file.content).digest()).rstrip(b"=").decode()

    rows = [f"{path},sha256={digest(file)},{len(file.content)}\n" for path, file in tree.items()]
    return "".join(rows) + f"{own_path},,\n"


def zipped(tree: Tree, seconds: int) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for path, file in tree.items():
            entry = zipfile.ZipInfo(path, max(time.gmtime(seconds)[:6], EARLIEST_ZIP_TIME))
            entry.external_attr = (stat.S_IFREG | file.mode) << 16  # pip heeds the mode only of a regular file
            archive.writestr(entry, file.content, zipfile.ZIP_DEFLATED, compresslevel=9)
    return output.getvalue()


def make_wheel(release: Release) -> tuple[str, bytes]:
    name = f"dtplan-{release.version}"
    info = f"{name}.dist-info"
    tree: Tree = {}
    for path, file in sorted(release.program.items()):
        if path.startswith("bin/"):
            tree[f"{name}.data/scripts/{path.removeprefix('bin/')}"] = file
        elif not path.startswith(LICENCES):
            tree[f"{name}.data/data/{path}"] = file
    tree |= {f"{info}/licenses/{path}": file for path, file in sorted(licences(release).items())}
    tree[f"{info}/METADATA"] = File(metadata(release).encode())
    tree[f"{info}/WHEEL"] = File(
        f"Wheel-Version: 1.0\nGenerator: dtplan\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    )
    tree[f"{info}/RECORD"] = File(record(tree, f"{info}/RECORD").encode())
    return f"{name}-{TAG}.whl", zipped(tree, release.time)
