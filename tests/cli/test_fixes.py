"""Where fixes are written, what they keep, and when they are withheld."""

import os
import resource
import shutil
import signal
import subprocess
import threading

import pytest
from conftest import ROOT
from git_support import commit, table
from helpers import dynamic

EXCEPT = "SELECT id FROM orders EXCEPT SELECT id FROM refunds"
COMPLEX = "SELECT o.id, SUM(r.n) AS n FROM {} o JOIN refunds r ON r.id = o.id GROUP BY o.id"
CLOCK = "SELECT id, CURRENT_DATE() AS seen FROM orders"
STYLED = """-- Orders with no refund, in €.
create or replace dynamic table {{ env }}.sales.kept
    target_lag = '1 hour'
    warehouse = &wh -- the small one
as
select o.id, sum(l.n) as n -- café
from {{ env }}.sales.orders o
join lines l on l.id = o.id
where not exists ( /* refunded */
    select 1 from <% raw %>.refunds r where r.id = o.id
)
group by o.id;
"""


STYLED_SOURCES = {
    "sources.sql": "create table {{ env }}.sales.orders (id int); create table {{ env }}.<% raw %>.refunds (id int);"
}


def fix(workspace, files, *arguments):
    done = workspace.write(files).run("check", "--fix", *arguments)
    assert done.returncode in (0, 1), done.stderr
    return done, {name: (workspace.folder / name).read_bytes().decode() for name in files}


def test_comments_layout_and_placeholders_stay(workspace):
    _, files = fix(workspace, {"t.sql": STYLED} | STYLED_SOURCES)
    assert files["t.sql"] == (
        STYLED.split("as\n")[0]
        + """    refresh_mode = adaptive
as
select o.id, sum(l.n) as n -- café
from {{ env }}.sales.orders o
join lines l on l.id = o.id
left join ( /* refunded */
    select distinct r.id as matched_key from <% raw %>.refunds r
) as matched on matched.matched_key = o.id
where matched.matched_key is null
group by o.id;
"""
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", ""), ("cp1252", "")]
)
def test_encoding_and_line_ends_stay(workspace, encoding, mark, line_end):
    _, plain = fix(workspace, {"t.sql": STYLED} | STYLED_SOURCES)
    workspace.write({"t.sql": (mark + STYLED.replace("\n", line_end)).encode(encoding)}).run("check", "--fix")
    assert (workspace.folder / "t.sql").read_bytes() == (mark + plain["t.sql"].replace("\n", line_end)).encode(encoding)


def test_mixed_encodings_are_left_alone_and_the_rest_is_fixed(workspace):
    mixed = b"-- \xe9 \xc3\xa9\n" + table("a", EXCEPT).encode()
    done = workspace.write({"a.sql": mixed, "b.sql": table("b", EXCEPT)}).run("check", "--fix")
    assert "`a.sql` was not read: it mixes UTF-8 with another encoding" in done.stdout
    assert (workspace.folder / "a.sql").read_bytes() == mixed
    assert "EXCEPT" not in (workspace.folder / "b.sql").read_text()


@pytest.mark.parametrize("killed", [False, True])
def test_a_write_that_fails_leaves_the_file_whole(workspace, killed):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    workspace.write({"t.sql": table("t", EXCEPT)})
    done = workspace.run("check", "--fix", preexec_fn=limit_file_size, may_die_of=signal.SIGXFSZ)
    assert done.returncode == (-signal.SIGXFSZ if killed else 2)
    assert (workspace.folder / "t.sql").read_text() == table("t", EXCEPT)


def test_a_file_that_changed_since_it_was_read_is_left_alone(workspace):
    """The baseline is read after the SQL, so a pipe in its place holds dtplan while the file is edited."""
    edited = "-- Saved meanwhile.\n" + table("t", EXCEPT)
    os.mkfifo(workspace.write({"t.sql": table("t", EXCEPT)}).folder / "base.json")

    def edit_meanwhile():
        with open(workspace.folder / "base.json", "w") as pipe:
            workspace.write({"t.sql": edited})
            pipe.write('{"version": 1, "findings": []}')

    threading.Thread(target=edit_meanwhile, daemon=True).start()
    done = workspace.run("check", "--fix", "--baseline", "base.json")
    assert done.returncode == 2
    assert "t.sql changed since it was read" in done.stderr
    assert (workspace.folder / "t.sql").read_text() == edited


def test_diff_writes_nothing_and_git_applies_it(workspace):
    many = "".join(table(f"t{i}", EXCEPT if i % 5 == 0 else "SELECT id FROM orders") for i in range(11))
    files = {"a b.sql": many.rstrip(), "styled.sql": STYLED.replace("\n", "\r\n")} | STYLED_SOURCES
    commit(workspace, files)
    patch = workspace.run("check", "--diff")
    assert patch.returncode == 1
    assert all((workspace.folder / name).read_bytes().decode() == text for name, text in files.items())
    raw = subprocess.run(patch.args, cwd=workspace.folder, capture_output=True).stdout
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=raw, cwd=workspace.folder, check=True)
    applied = {name: (workspace.folder / name).read_bytes().decode() for name in files}
    assert applied == fix(workspace, files)[1] != files


def test_a_chain_longer_than_the_passes_is_pinned_at_once(workspace):
    chain = table("t0", EXCEPT) + "".join(table(f"t{i}", COMPLEX.format(f"t{i - 1}")) for i in range(1, 40))
    fix(workspace, {"t.sql": chain})
    assert {found["verdict"] for found in workspace.tables().values()} == {"INCREMENTAL"}


def test_a_view_is_rewritten_for_the_tables_that_read_it(workspace):
    done, files = fix(
        workspace,
        {"v.sql": f"CREATE VIEW v AS {EXCEPT};", "t.sql": table("t", COMPLEX.format("v"), "REFRESH_MODE = AUTO")},
    )
    assert done.returncode == 0
    assert "UNION ALL" in files["v.sql"]
    assert files["t.sql"] == table("t", COMPLEX.format("v"), "REFRESH_MODE = ADAPTIVE")


def test_columns_that_stay_below_a_view_keep_their_comments(workspace):
    query = (
        "SELECT\n  id, -- the key\n  CURRENT_DATE() AS seen,\n  total, -- net\n  CURRENT_TIME() AS seen_at\nFROM orders"
    )
    lower, upper = fix(workspace, {"t.sql": table("t", query)}, "--unsafe")[1]["t.sql"].split(";\n\n")
    assert [line.strip() for line in lower.splitlines() if "--" in line] == ["id, -- the key", "total -- net"]
    assert upper.endswith("id,\n  CURRENT_DATE() AS seen,\n  total,\n  CURRENT_TIME() AS seen_at\nFROM t_base;\n")


@pytest.mark.parametrize(
    "text",
    [table("t", EXCEPT, "REFRESH_MODE = FULL"), "-- dtplan: allow set-difference: it is small\n" + table("t", EXCEPT)],
)
def test_what_was_chosen_stays(workspace, text):
    assert fix(workspace, {"t.sql": text}, "--unsafe")[1] == {"t.sql": text}


def test_a_versioned_migration_gets_a_new_one(workspace):
    files = {
        "schemachange-config.yml": "config-version: 1\n",
        "V1__t.sql": "USE SCHEMA d.s;\n" + table("IF NOT EXISTS t", EXCEPT, verb="CREATE"),
        "V2__lag.sql": "ALTER DYNAMIC TABLE d.s.t SET TARGET_LAG = '2 hours';",
    }
    done, after = fix(workspace, files)
    assert (after, done.returncode) == (files, 1)
    assert "new migration" in done.stdout
    workspace.write({"V3__fix.sql": workspace.run("check", "--diff").stdout})
    [fixed] = workspace.json("plan")["dynamic_tables"]
    assert (fixed["name"], fixed["verdict"], fixed["target_lag"]) == ("D.S.T", "INCREMENTAL", "2 hours")


@pytest.mark.parametrize(
    "files",
    [
        {"t.sql": "{% for n in [1, 2] %}\n" + table("t{{ n }}", EXCEPT) + "{% endfor %}\n"},
        {"t.sql": "{% set columns = 'id, n' %}\n" + table("t", EXCEPT.replace("id", "{{ columns }}"))},
        {
            "main.tf": 'resource "snowflake_dynamic_table" "t" {\n  name = "T"\n  warehouse = "WH"\n'
            f'  query = "{EXCEPT}"\n  target_lag {{\n    maximum_duration = "1 hour"\n  }}\n}}\n'
        },
    ],
)
def test_generated_sql_is_printed_and_not_edited(workspace, files):
    done, after = fix(workspace, files)
    assert after == files
    assert "is generated from" in done.stdout
    assert "HAVING MAX(from_branch) = 1" in done.stdout


@pytest.mark.parametrize(
    "config", ["", "{{ config(\n    target_lag = '1 hour'\n) }}\n", "{{ config(refresh_mode='auto') }}\n"]
)
def test_dbt_is_pinned_to_incremental(workspace, config):
    project = "name: shop\nmodels:\n  +materialized: dynamic_table\n  +target_lag: 1 hour\n  +snowflake_warehouse: wh\n"
    query = COMPLEX.format("{{ ref('a') }}") + "\nEXCEPT\nSELECT id, 0 FROM {{ ref('a') }}\n"
    _, files = fix(
        workspace, {"dbt_project.yml": project, "models/a.sql": "select id from orders", "models/t.sql": config + query}
    )
    assert files["models/t.sql"].count("{{ ref('a') }}") == 2
    assert workspace.tables()["T"]["refresh_mode"] == "INCREMENTAL"


def test_a_macro_in_the_head_does_not_keep_the_query_from_being_fixed(workspace):
    head = (
        "{% macro options() %}TARGET_LAG = '1 hour' WAREHOUSE = wh{% endmacro %}CREATE DYNAMIC TABLE t {{ options() }}"
    )
    fixed = fix(workspace, {"t.sql": f"{head} AS\n{EXCEPT};"})[1]["t.sql"]
    assert fixed.startswith(head)
    assert "UNION ALL" in fixed


def test_a_dbt_project_with_a_fresh_manifest_is_fixed_in_its_models(workspace):
    shutil.copytree(ROOT / "samples/styles/dbt", workspace.folder, dirs_exist_ok=True)
    [manifest] = (ROOT / "samples/styles/dbt-manifest").rglob("manifest.json")
    assert "is generated from" in workspace.run("check", "--diff", manifest).stdout
    workspace.write({"target/manifest.json": manifest.read_bytes()})
    assert [project["style"] for project in workspace.json("check")["projects"]] == ["dbt manifest"]
    workspace.run("check", "--fix")
    assert "2 AS from_branch FROM {{ ref(" in (workspace.folder / "models/never_ordered.sql").read_text()


def test_explain_shows_the_rewritten_sql_of_the_root_cause(workspace):
    workspace.write({"t.sql": table("a", EXCEPT) + table("b", "SELECT id FROM a") + table("other", CLOCK)})
    [shown] = workspace.json("explain", "b")["fixes"]
    assert (shown["object"], shown["safe"], shown["delivery"]) == ("A", True, "in_place")
    assert "HAVING MAX(from_branch) = 1;" in workspace.run("explain", "b").stdout
    assert "UNION ALL" in workspace.run("explain", "a", "-", input=table("a", EXCEPT)).stdout


@pytest.mark.parametrize("arguments", [["--unsafe"], ["--fix", "-"], ["--diff", "--format", "json"]])
def test_options_that_make_no_sense(workspace, arguments):
    assert workspace.write({"t.sql": table("t", EXCEPT)}).run("check", *arguments, input="").returncode == 2


@pytest.mark.parametrize(("column", "is_hidden"), [("token_type", True), ("kind", False)])
def test_a_patch_that_hides_a_value_says_that_it_will_not_apply(workspace, column, is_hidden):
    sql = "CREATE TABLE t (k INT, token_type TEXT, kind TEXT); CREATE TABLE u (k INT);\n"
    sql += dynamic("a", f"SELECT k FROM t WHERE {column} = 'ERC20' EXCEPT SELECT k FROM u")
    done = workspace.write({"a.sql": sql}).run("check", "--diff")
    assert "UNION ALL" in done.stdout
    assert ("ERC20" not in done.stdout, "will not apply" in done.stderr) == (is_hidden, is_hidden)
