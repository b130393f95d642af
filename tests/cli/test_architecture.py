"""The folders of src/ depend on one another as docs/architecture.md says."""

import re

from conftest import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
FOLDERS = [name for cell in re.findall(r"(?m)^\| (`.*?`) \|", PAGE) for name in re.findall(r"`(\w+)`", cell)]


def linked_by(folder):
    uses = re.search(r"USES ([\w\s]+?)\s*(LIBRARIES|\))", (ROOT / "src" / folder / "CMakeLists.txt").read_text())
    return {folder}.union(*map(linked_by, uses[1].split() if uses else []))


def test_the_page_lists_every_folder():
    assert sorted(FOLDERS) == sorted(path.name for path in (ROOT / "src").iterdir())


def test_a_folder_includes_only_those_above_it_that_it_links():
    for index, folder in enumerate(FOLDERS):
        allowed = linked_by(folder)
        assert allowed <= set(FOLDERS[: index + 1]), folder
        for file in (ROOT / "src" / folder).rglob("*.[ch]*"):
            included = set(re.findall(r'(?m)^#include "(\w+)/', file.read_text())) - {"dtplan"}
            assert included <= allowed, file


def test_only_os_includes_the_headers_of_an_operating_system():
    # C++'s own headers have no extension, so any other must be a library's.
    libraries = r"(boost|nlohmann|CLI|toml\+\+|yaml-cpp|curl|openssl|jwt-cpp)/"
    found = [
        f"{file.relative_to(ROOT)}: {header}"
        for folder in ("src", "include")
        for file in (ROOT / folder).rglob("*.[ch]*")
        if file.suffix in {".cpp", ".h"} and not file.is_relative_to(ROOT / "src/os")
        for header in re.findall(r"(?m)^\s*#\s*include <(.+\.h|csignal|(?:bits|ext)/.+)>", file.read_text())
        if not re.match(libraries, header)
    ]
    assert found == []


def test_the_files_that_the_page_points_to_exist():
    paths = [path for path in re.findall(r"`((?:src|rules|include)/[^`]*)`", PAGE) if "NAME" not in path]
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_no_renderer_includes_what_analyses():
    engines = r"analysis/(?:analyzer|compilation)|cost/findings|(?:catalog|resolve|refresh|pipelines)/"
    files = (ROOT / "src/render").rglob("*.[ch]*")
    assert [file.name for file in files if re.search(f'#include "(?:{engines})', file.read_text())] == []
