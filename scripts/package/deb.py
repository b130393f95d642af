"""The Debian package. It is written directly, so that making it needs no dpkg."""

import hashlib
import lzma
import textwrap

from .platforms import GLIBC
from .release import DESCRIPTION, LICENCES, SUMMARY, File, Release, Tree
from .tarball import gzipped, tar

COPYRIGHT = b"""\
dtplan is licensed under the Apache License, Version 2.0, which is in
/usr/share/common-licenses/Apache-2.0 and in LICENSE beside this file.

It holds code from other projects. third-party/README.md, beside this file,
lists them with their licences and copyright notices.
"""


def debian_layout(program: Tree) -> Tree:
    tree = {f"usr/{LICENCES}copyright": File(COPYRIGHT)}
    for path, file in program.items():
        if path.startswith("share/man/"):
            tree[f"usr/{path}.gz"] = File(gzipped(file.content))
        else:
            tree["usr/" + path.replace("zsh/site-functions/", "zsh/vendor-completions/")] = file
    return tree


def control(release: Release, tree: Tree) -> str:
    # The names with t64 are those of Debian 13 and Ubuntu 24.04.
    return f"""\
Package: dtplan
Version: {release.version}
Architecture: {release.platform.debian}
Maintainer: The dtplan project <dtplan@example.invalid>
Installed-Size: {sum(len(file.content) // 1024 + 1 for file in tree.values())}
Depends: libc6 (>= {GLIBC[0]}.{GLIBC[1]})
Recommends: git, libcurl4 | libcurl4t64, libssl3 | libssl3t64, ca-certificates
Section: database
Priority: optional
Description: {SUMMARY}
{textwrap.indent(DESCRIPTION, " ")}"""


def md5sums(tree: Tree) -> str:
    return "".join(
        f"{hashlib.md5(tree[path].content, usedforsecurity=False).hexdigest()}  {path}\n" for path in sorted(tree)
    )


def ar(members: dict[str, bytes], time: int) -> bytes:
    archive = b"!<arch>\n"
    for name, content in members.items():
        header = f"{name:16}{time:<12}{0:<6}{0:<6}{100644:<8}{len(content):<10}`\n"
        archive += header.encode() + content + b"\n" * (len(content) % 2)
    return archive


def make_deb(release: Release) -> tuple[str, bytes]:
    tree = debian_layout(release.program)
    metadata = {"control": File(control(release, tree).encode()), "md5sums": File(md5sums(tree).encode())}
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.xz": lzma.compress(tar(metadata, ".", release.time)),
        "data.tar.xz": lzma.compress(tar(tree, ".", release.time)),
    }
    return f"dtplan_{release.version}_{release.platform.debian}.deb", ar(members, release.time)
