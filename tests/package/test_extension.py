"""The .vsix, and its bundle in node with a stand-in for VS Code."""

import json
import os
import re
import sys
import zipfile
from xml.etree import ElementTree

import pytest

from .support import BINARY, ROOT, run, version

MAKE = """
import sys
from pathlib import Path
from scripts.package.release import Release, this_platform
from scripts.package.vsix import make_vsix
name, content = make_vsix(Release(sys.argv[1], this_platform(), 0, {}, {}))
Path(sys.argv[2], name).write_bytes(content)
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vsix")
    run(sys.executable, "-c", MAKE, version(), folder, cwd=ROOT)
    with zipfile.ZipFile(folder / f"dtplan-{version()}.vsix") as archive:
        archive.extractall(folder / "unpacked")
    return folder / "unpacked"


def activate(unpacked, folder, **settings):
    script = ROOT / "tests/editor/vscode_stand_in.js"
    env = {**os.environ, "XDG_CACHE_HOME": str(folder)}
    shop = ROOT / "samples/shop"
    return json.loads(run("node", script, unpacked / "extension", shop, json.dumps(settings), env=env).stdout)


def test_it_holds_what_vs_code_needs(unpacked):
    assert (unpacked / "[Content_Types].xml").is_file()
    description = ElementTree.parse(unpacked / "extension.vsixmanifest")
    manifest = json.loads((unpacked / "extension/package.json").read_text())
    assert description.find(".//{*}Identity").get("Version") == manifest["version"] == version()
    assets = [asset.get("Path") for asset in description.findall(".//{*}Asset")]
    assert "extension/package.json" in assets
    assert [path for path in [*assets, f"extension/{manifest['main']}"] if not (unpacked / path).is_file()] == []
    languages = {f"onLanguage:{name}" for name in ("sql", "snowflake-sql", "jinja-sql", "terraform")}
    assert languages <= set(manifest["activationEvents"])
    assert str(ROOT) not in (unpacked / "extension/extension.js").read_text()
    notices = (unpacked / "extension/THIRD-PARTY.txt").read_text()
    assert {"vscode-languageclient", "vscode-jsonrpc", "semver"} <= set(re.findall(r"(?m)^(\S+) [\d.]+$", notices))


def test_an_untrusted_workspace_can_set_nothing(unpacked):
    manifest = json.loads((unpacked / "extension/package.json").read_text())
    restricted = manifest["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert set(restricted) == set(manifest["contributes"]["configuration"]["properties"])


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "editors/vscode/package-lock.json").read_text()


def test_it_starts_the_server_and_starts_it_again(unpacked, tmp_path):
    seen = activate(unpacked, tmp_path, path=str(BINARY), arguments=["--var", "env=dev"])
    assert seen == {"errors": [], "rounds": 2}


@pytest.mark.parametrize(
    ("settings", "said"),
    [({"path": "no-such-dtplan"}, 'not found as "no-such-dtplan"'), ({"path": str(ROOT / "LICENSE")}, "EACCES")],
)
def test_it_says_why_the_server_does_not_start(unpacked, tmp_path, settings, said):
    assert said in activate(unpacked, tmp_path, **settings)["errors"][0]
