import json

import pytest
from conftest import Workspace
from git_support import rules, table

EXCEPT = "SELECT id FROM orders EXCEPT SELECT id FROM refunds"
BROKEN = "CREATE DYNAMIC TABLE (;\n"


@pytest.fixture
def adopted(workspace):
    workspace.write({"sql/t.sql": table("z", EXCEPT) + table("a", EXCEPT), "sql/broken.sql": BROKEN})
    assert workspace.run("check").returncode == 1
    assert workspace.run("check", "--write-baseline", "base.json").returncode == 0
    return workspace


def test_it_is_versioned_sorted_and_the_same_from_any_folder(adopted):
    written = (adopted.folder / "base.json").read_text()
    document = json.loads(written)
    assert document["version"] == 1
    assert [entry["object"] for entry in document["findings"] if entry["rule"] == "set-difference"] == ["A", "Z"]
    adopted.write({"sql/t.sql": "\n\n" + table("a", EXCEPT.lower()) + table("z", EXCEPT)})
    Workspace(adopted.folder / "sql").run("check", "--write-baseline", "../base.json")
    assert (adopted.folder / "base.json").read_text() == written


def test_it_survives_moves_and_hides_nothing_new(adopted):
    adopted.write({"sql/t.sql": "", "sql/broken.sql": "", "moved.sql": table("a", EXCEPT) + "\n" + BROKEN})
    done = adopted.run("check", "--baseline", "base.json")
    assert done.returncode == 0
    assert "1 that no longer occur" in done.stdout
    adopted.write({"new.sql": table("b", EXCEPT) + table("z", EXCEPT, "REFRESH_MODE = ADAPTIVE")})
    assert [finding["object"] for finding in adopted.json("check", "--baseline", "base.json")["findings"]] == ["B", "Z"]


def test_it_does_not_excuse_a_budget(adopted):
    adopted.write({"dtplan.toml": "[budget]\ncredits_per_month = 0.01\n"}).run("check", "--write-baseline", "base.json")
    assert rules(adopted.json("check", "--baseline", "base.json")) == {"budget-exceeded"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_may_be_saved_by_any_editor(adopted, encoding):
    adopted.write({"base.json": (adopted.folder / "base.json").read_text().replace("\n", "\r\n").encode(encoding)})
    assert adopted.run("check", "--baseline", "base.json").returncode == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "there is no baseline"),
        ('{\n<<<<<<< HEAD\n"version": 1}', "base.json:2:1"),
        ("[]", "no `version`"),
        ('{"version": 2}', "version 2"),
        ('{"version": 1, "findings": [{}]}', "finding 1"),
        pytest.param("[" * 10_000, "limit of 500 levels", id="deep"),
    ],
)
def test_a_bad_file(workspace, text, said):
    workspace.write({"t.sql": table("t", EXCEPT), **({"base.json": text} if text else {})})
    done = workspace.run("check", "--baseline", "base.json")
    assert done.returncode == 2
    assert said in done.stderr
