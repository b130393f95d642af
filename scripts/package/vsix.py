"""The VS Code extension. It holds no dtplan: it starts the one that is installed."""

import json
import re
import tempfile
import zipfile
from pathlib import Path

from .release import File, PackagingError, Release, run
from .wheel import zipped

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "editors/vscode"
TOOLS = SOURCE / "node_modules/.bin"


def bundle(output: Path) -> list[str]:
    """Gives the folders of the packages that went into it."""
    options = ["--bundle", "--platform=node", "--target=node18", "--format=cjs", "--external:vscode"]
    run(TOOLS / "esbuild", "extension.mjs", *options, f"--outfile={output}", cwd=SOURCE)
    return sorted(set(re.findall(r"(?m)^// (.*node_modules/(?:@[^/]+/)?[^/]+)/", output.read_text())))


def notice(package: Path) -> str:
    about = json.loads((package / "package.json").read_text())
    texts = sorted(path for path in package.iterdir() if path.name.lower().startswith("license"))
    if not texts:
        raise PackagingError(f"{about['name']} is bundled into the extension, but has no licence file")
    return f"{about['name']} {about['version']}\n\n{texts[0].read_text().strip()}\n"


def make_vsix(release: Release) -> tuple[str, bytes]:
    if not TOOLS.exists():
        raise PackagingError("the extension's npm packages are missing; `./dev package` installs them")
    manifest = json.loads((SOURCE / "package.json").read_text()) | {"version": release.version}
    del manifest["devDependencies"]
    with tempfile.TemporaryDirectory() as temporary:
        folder, made = Path(temporary) / "extension", Path(temporary) / "made.vsix"
        packages = bundle(folder / "extension.js")
        (folder / "THIRD-PARTY.txt").write_text("\n\n".join(notice(SOURCE / package) for package in packages))
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        (folder / "README.md").write_bytes((SOURCE / "README.md").read_bytes())
        (folder / "LICENSE.txt").write_bytes((ROOT / "LICENSE").read_bytes())
        run(TOOLS / "vsce", "package", "--no-dependencies", "--allow-missing-repository", "--out", made, cwd=folder)
        # Zipped again, since vsce keeps each file's mode, which depends on the umask.
        with zipfile.ZipFile(made) as archive:
            tree = {name: File(archive.read(name)) for name in sorted(archive.namelist())}
    return f"dtplan-{release.version}.vsix", zipped(tree, release.time)
