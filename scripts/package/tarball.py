"""The tarball: a prefix with the program and the library, which works wherever it is unpacked."""

import gzip
import io
import tarfile
from pathlib import PurePosixPath

from .release import Release, Tree


def tar(tree: Tree, root: str, time: int, tar_format: int = tarfile.GNU_FORMAT) -> bytes:
    """An archive that holds nothing of this machine: no owner, umask or directory order."""
    folders = {str(folder) for path in tree for folder in PurePosixPath(path).parents}
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w", format=tar_format) as archive:
        for path in sorted(folders | tree.keys(), key=PurePosixPath):
            entry = tarfile.TarInfo(root if path == "." else f"{root}/{path}")
            entry.mtime, entry.uname, entry.gname = time, "root", "root"
            if path in folders:
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
                archive.addfile(entry)
            elif tree[path].link:
                entry.type, entry.mode, entry.linkname = tarfile.SYMTYPE, 0o777, tree[path].link
                archive.addfile(entry)
            else:
                entry.size, entry.mode = len(tree[path].content), tree[path].mode
                archive.addfile(entry, io.BytesIO(tree[path].content))
    return output.getvalue()


def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)


def make_tarball(release: Release) -> tuple[str, bytes]:
    root = f"dtplan-{release.version}-{release.platform.name}"
    return f"{root}.tar.gz", gzipped(tar(release.program | release.library, root, release.time))
