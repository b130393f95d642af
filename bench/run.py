"""Run the benchmarks: each other file here with a `run(binary, scratch)`, or those named."""

import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from measure import missed_targets


def main() -> int:
    binary = Path(sys.argv[1]).resolve()
    files = sorted(Path(__file__).parent.glob("*.py"))
    known = [file.stem for file in files if "\ndef run(binary" in file.read_text()]
    if unknown := [name for name in sys.argv[2:] if name not in known]:
        print(f"no benchmark is named {unknown[0]}; there are: {', '.join(known)}", file=sys.stderr)
        return 2
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in sys.argv[2:] or known:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            importlib.import_module(name).run(binary, Path(scratch))
    print(f"\n{len(missed_targets)} targets were missed" if missed_targets else "\nno target was missed")
    return 1 if missed_targets else 0


if __name__ == "__main__":
    sys.exit(main())
