"""A file has one encoding. One that mixes them or is broken is named, with the place and the cause."""

import pytest
from styles_support import findings, table

MIXED = "it mixes UTF-8 with another encoding"
NOT_UTF16 = "it starts as UTF-16, but has bytes that are not"

# Each fault is at line 2, column 4.
BROKEN = {
    "a stray byte in UTF-8": (b"-- \xc3\xa9\n-- \xe9 hunter2\n", MIXED),
    "a stray byte before UTF-8": (b"--\n-- \xe9\n-- \xc3\xa9\n", MIXED),
    "a stray byte after a mark": (b"\xef\xbb\xbf--\n-- \xe9\n", MIXED),
    "past the last character": (b"-- \xc3\xa9\n-- \xf4\x90\x80\x80\n", MIXED),
    "no such character": (b"--\n-- \x81\n", "it is not UTF-8, UTF-16 or Windows-1252"),
    "half a pair": ("--\n-- \ud83d x\n".encode("utf-16", "surrogatepass"), NOT_UTF16),
    "cut short": ("--\n-- x".encode("utf-16")[:-1], NOT_UTF16),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_script_is_named_and_the_rest_is_read(workspace, case):
    content, cause = BROKEN[case]
    workspace.write({"a.sql": content, "b.sql": table("b")})
    (found,) = findings(workspace, "unreadable-file")
    assert (found["line"], found["column"], found["message"]) == (2, 4, f"`a.sql` was not read: {cause}")
    plan = workspace.json("plan")
    assert ([it["table"] for it in plan["dynamic_tables"]], plan["coverage"]["failed"]) == (["B"], 1)
    done = workspace.run("check")
    assert (done.returncode, "hunter2" in done.stdout) == (1, False)


@pytest.mark.parametrize("case", BROKEN)
def test_broken_settings_are_refused(workspace, case):
    content, cause = BROKEN[case]
    done = workspace.write({"dtplan.toml": content, "b.sql": table("b")}).run("check")
    assert (done.returncode, f"dtplan.toml:2:4: {cause}" in done.stderr) == (2, True)


def test_an_export_that_changes_encoding_far_down_is_refused(workspace):
    rows = "".join(f"DB,S,T,C{i}é,{i + 1},TEXT\r\n" for i in range(9000))
    text = "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,ORDINAL_POSITION,DATA_TYPE\r\n" + rows
    workspace.write({"b.sql": table("b"), "columns.csv": text})
    assert workspace.run("check", "--columns", "columns.csv").returncode == 0
    workspace.write({"columns.csv": text.encode() + "DB,S,T,é,9001,TEXT\r\n".encode("cp1252")})
    done = workspace.run("check", "--columns", "columns.csv")
    assert (done.returncode, f"columns.csv:9002: {MIXED}" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("first", "appended"),
    [("utf-8", "utf-16"), ("utf-8", "utf-16-le"), ("utf-8", "utf-16-be"), ("utf-16", "utf-8"), ("utf-16-be", "utf-8")],
)
@pytest.mark.parametrize("padding", ["", " "])
def test_a_statement_that_is_appended_in_another_encoding_is_not_lost(workspace, first, appended, padding):
    text = table("a") + "-- a long comment\n" * 300
    workspace.write({"a.sql": text.encode(first) + (table("b") + padding).encode(appended)})
    (found,) = findings(workspace, "unreadable-file")
    assert (found["line"], found["message"]) == (
        text.count("\n") + 1,
        "`a.sql` was not read: it mixes UTF-16 with another encoding",
    )


def test_utf16_whose_bytes_are_all_ascii_is_read(workspace):
    comment = "-- " + "═" * 40 + "…" * 40 + "每天晚上更新本月的所有交易" * 3 + " लेखक बालासुब्रमण्यम प्रतिबद्धतापूर्ण है\n"
    workspace.write({"a.sql": (comment + table("a")).encode("utf-16")})
    assert list(workspace.tables()) == ["A"]
