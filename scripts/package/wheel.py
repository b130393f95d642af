"""The Python wheel. It holds no Python: pip puts the binary itself on the PATH, so it starts as fast as ever."""

import base64
import hashlib
import io
import stat
import time
import zipfile

from .release import DESCRIPTION, LICENCES, SUMMARY, File, Release, Tree, licences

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
        "Classifier: Operating System :: MacOS",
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


def tag(release: Release) -> str:
    return f"py3-none-{release.platform.wheel}"


def dist_info(release: Release) -> tuple[str, Tree]:
    """The folder that describes the wheel, and its files apart from RECORD."""
    tree = {f"licenses/{path}": file for path, file in sorted(licences(release).items())}
    tree["METADATA"] = File(metadata(release).encode())
    tree["WHEEL"] = File(
        f"Wheel-Version: 1.0\nGenerator: dtplan\nRoot-Is-Purelib: false\nTag: {tag(release)}\n".encode()
    )
    return f"dtplan-{release.version}.dist-info", tree


def make_wheel(release: Release) -> tuple[str, bytes]:
    name = f"dtplan-{release.version}"
    info, description = dist_info(release)
    tree: Tree = {}
    for path, file in sorted(release.program.items()):
        if path.startswith("bin/"):
            tree[f"{name}.data/scripts/{path.removeprefix('bin/')}"] = file
        elif not path.startswith(LICENCES):
            tree[f"{name}.data/data/{path}"] = file
    tree |= {f"{info}/{path}": file for path, file in description.items()}
    tree[f"{info}/RECORD"] = File(record(tree, f"{info}/RECORD").encode())
    return f"{name}-{tag(release)}.whl", zipped(tree, release.time)
