"""Run one libFuzzer target: fuzz.py BUILD NAME [SECONDS]. Its corpus grows in BUILD/corpus, and finds go to BUILD/finds."""

import ast
import hashlib
import re
import resource
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Target:
    longest: int  # input, in bytes
    sources: tuple[str, ...]  # whose string literals make the dictionary
    files: tuple[str, ...] = ()  # seeds
    strings: str = r"\b\B"  # the tests' strings that match this are seeds too


TARGETS = {
    "sql": Target(2048, ("grammar", "src/sql", "src/pipelines"), ("samples/**/*.sql", "tests/conformance/**/*.sql"),
                  r"(?i)\b(create|alter) .* (as|set) "),
    "jinja": Target(512, ("src/jinja",), ("samples/styles/d*/**/*.sql",), r"\{%|\{\{"),
    "hcl": Target(2048, ("src/project/terraform",), ("samples/**/*.tf",), r'(resource|module|variable) "|locals \{'),
    "cron": Target(96, ("src/calendar",), strings=r"(?i)^(using cron|\d+ (min|sec|hour))"),
    "durations": Target(64, ("src/calendar", "src/base"), strings=r"^\d.{0,40}$"),
    "exports": Target(2048, ("src/account/exports", "src/tabular"), ("samples/production/exports/*",)),
    "messages": Target(1024, ("src/server",)),
    "projects": Target(4096, ("src/project",)),
}  # fmt: skip


def test_strings() -> Iterator[str]:
    for file in sorted(ROOT.glob("tests/cli/*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def sample_projects() -> Iterator[bytes]:
    for folder in sorted(ROOT.glob("samples/styles/*/")):
        files = sorted(filter(Path.is_file, folder.rglob("*")))
        yield b"".join(b"==> %s\n%s" % (bytes(file.relative_to(folder)), file.read_bytes()) for file in files)


def seeds(name: str) -> Iterator[bytes]:
    target = TARGETS[name]
    for pattern in target.files:
        for file in ROOT.glob(pattern):
            yield from re.split(rb"(?m)^(?=-- case: )", file.read_bytes())
    yield from (text.encode(errors="replace") for text in test_strings() if re.search(target.strings, text))
    yield from (file.read_bytes() for file in ROOT.glob(f"fuzz/cases/{name}/*"))
    if name == "projects":
        yield from sample_projects()


def dictionary(target: Target) -> str:
    files = (file for folder in target.sources for file in (ROOT / folder).rglob("*.*"))
    words = {word for file in files for word in re.findall(r"""["']([!#-&(-\[\]-~]{2,32})["']""", file.read_text())}
    return "".join(f'"{word}"\n' for word in sorted(words) if not word.endswith(".h"))


def main() -> int:
    build, name = Path(sys.argv[1]), sys.argv[2]
    seconds = int(sys.argv[3]) if len(sys.argv) > 3 else 15 * 60
    target = TARGETS[name]
    corpus, finds, words = build / "corpus" / name, build / "finds", build / "corpus" / f"{name}.dict"
    corpus.mkdir(parents=True, exist_ok=True)
    finds.mkdir(exist_ok=True)
    for seed in seeds(name):
        (corpus / hashlib.sha1(seed[: target.longest]).hexdigest()).write_bytes(seed[: target.longest])
    words.write_text(dictionary(target))
    options = {"max_total_time": seconds, "max_len": target.longest, "dict": words, "timeout": 60, "rss_limit_mb": 2048,
               "artifact_prefix": f"{finds}/{name}-", "print_final_stats": 1}  # fmt: skip
    command = [f"{build}/fuzz/fuzz_{name}", *(f"-{key}={value}" for key, value in options.items()), str(corpus)]
    # With a deep stack of its own, the target need not start a thread for each input.
    resource.setrlimit(resource.RLIMIT_STACK, (32 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
