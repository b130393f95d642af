"""usage: python -m scripts.package BUILD_FOLDER OUTPUT_FOLDER"""

import hashlib
import sys
from pathlib import Path

from .deb import make_deb
from .portability import require_portable
from .release import PackagingError, read_release
from .tarball import make_tarball
from .vsix import make_vsix
from .wheel import make_wheel


def write_packages(build: Path, output: Path) -> None:
    release = read_release(build)
    require_portable(release.program | release.library, release.platform)
    makers = [make_tarball, *([make_deb] if release.platform.debian else []), make_wheel, make_vsix]
    files = dict(make(release) for make in makers)
    sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    files["SHA256SUMS"] = sums.encode()
    output.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (output / name).write_bytes(content)
        print(output / name)


if __name__ == "__main__":
    try:
        write_packages(*map(Path, sys.argv[1:]))
    except (PackagingError, OSError) as error:
        print(f"package: {error}", file=sys.stderr)
        sys.exit(2)
