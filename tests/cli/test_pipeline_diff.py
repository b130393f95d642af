"""What a change does to streams that are already deployed."""

import pytest

TABLE = "CREATE OR REPLACE TABLE src (id INT);\n"
STREAM = "CREATE OR REPLACE STREAM s ON TABLE src;\n"
CONSUMER = "CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN INSERT INTO dst SELECT id FROM s; END $$;\n"
WIDER = TABLE.replace("id INT", "id INT, v INT")
REPLACED = ["stream-source-replaced"]
DISCARDED = ["stream-offset-discarded"]


def stream_findings(workspace, before, change):
    workspace.write({f"old/{name}": sql for name, sql in before.items()})
    workspace.write({f"new/{name}": sql for name, sql in (before | change).items()})
    findings = workspace.json("diff", "old", "new")["findings"]
    return [finding["rule"] for finding in findings if finding["rule"].startswith("stream-")]


@pytest.mark.parametrize("prefix", ["", "R__"])
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"a.sql": WIDER}, REPLACED),
        ({"a.sql": WIDER.replace("REPLACE", "ALTER")}, []),
        ({"b.sql": STREAM.replace(";", " APPEND_ONLY = TRUE;")}, DISCARDED),
        ({"b.sql": STREAM.replace(";", " AT (STREAM => 's') APPEND_ONLY = TRUE;")}, []),
    ],
)
def test_an_edited_script_runs_again(workspace, prefix, change, expected):
    before = {"a.sql": TABLE, "b.sql": STREAM, "c.sql": CONSUMER}
    sides = [{prefix + name: sql for name, sql in files.items()} for files in (before, change)]
    assert stream_findings(workspace, *sides) == expected


@pytest.mark.parametrize(("migration", "expected"), [(WIDER, REPLACED), (STREAM, DISCARDED), ("SELECT 1;", [])])
def test_a_new_migration_is_reported_once_even_when_another_follows(workspace, migration, expected):
    before = {"V1__all.sql": TABLE + STREAM + CONSUMER}
    assert stream_findings(workspace, before, {"V2__next.sql": migration}) == expected
    assert stream_findings(workspace, before, {"V2__next.sql": migration, "V3__last.sql": "SELECT 1;"}) == expected
