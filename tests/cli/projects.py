"""The samples, and what is needed to run every command on each."""

import re

from conftest import ROOT

STYLES = [f"styles/{path.name}" for path in sorted((ROOT / "samples/styles").iterdir()) if path.is_dir()]
SAMPLES = ["cdc", "minimal", "production", "shop", *STYLES]
EXPORTS = ["--from", "exports", "--now", "2026-12-25T09:00Z"]  # of the production sample


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def sample(name):
    return files_in(ROOT / "samples" / name)


def older(files):
    """A version with other lags and no EXCEPT, for `diff` to start from."""
    return {
        name: text
        if name.endswith("dtplan.toml")
        else re.sub(rb"(\d) minutes", rb"\g<1>0 minutes", text).replace(b"EXCEPT", b"UNION ALL")
        for name, text in files.items()
    }
