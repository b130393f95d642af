"""What `diff` reports for each project style, how it reads git, and what makes it fail."""

import re

import pytest
from conftest import ROOT, Workspace
from git_support import changes, commit, diff, git, rebuilt, rules, table

A = table("a", "SELECT id, total FROM orders")
B = table("b", "SELECT id FROM a")
EXCEPT = "SELECT id FROM orders EXCEPT SELECT id FROM refunds"
SCHEMACHANGE = {"schemachange-config.yml": "config-version: 1\n"}
DBT = {"dbt_project.yml": "name: shop\nprofile: shop\n"}


def model(query, more=""):
    return f"{{{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='wh'{more}) }}}}\n{query}\n"


def test_an_edit_to_a_view_reaches_tables_in_other_files(workspace):
    before = {
        "v.sql": "CREATE OR REPLACE VIEW v AS SELECT id FROM orders;",
        "a.sql": table("a", "SELECT id FROM v"),
        "b.sql": B,
    }
    result = diff(workspace, before, {"v.sql": f"CREATE OR REPLACE VIEW v AS {EXCEPT};"})
    assert [(c["table"], c["change"], c["verdict_before"], c["verdict_after"]) for c in result["changes"]] == [
        ("A", "affected", "INCREMENTAL", "FULL"),
        ("B", "affected", "INCREMENTAL", "FULL"),
    ]
    assert rules(result) == {"set-difference", "mode-already-chosen"}
    assert "only the statements whose meaning changed" in result["assumptions"][0]
    done = workspace.run("diff", "main", "--format", "markdown")
    assert done.returncode == 1
    assert re.match(r"\*\*The deploy will succeed. 2 tables become FULL, 1 rebuilds, .* credits a month", done.stdout)


def test_a_table_that_is_freed_but_not_created_again_is_said_to_stay_full(workspace):
    plain = table("u", "SELECT id FROM t")
    before = {"u.sql": table("u", EXCEPT), "d.sql": table("d", "SELECT id FROM u")}
    assert "stays FULL until it is created again" in changes(diff(workspace, before, {"u.sql": plain}))["D"]["cause"]


def test_moving_and_reformatting_is_no_change(workspace):
    before = {"a.sql": table("a", EXCEPT) + table("b", "SELECT o.id AS k FROM orders o INNER JOIN r ON r.id != o.id")}
    moved = (
        '-- Moved.\r\ncreate or replace dynamic table "A"\r\n  warehouse = WH\r\n  refresh_mode = auto\r\n'
        "  target_lag = '60 minutes'\r\nas select ID from orders /* all */ minus select id from refunds;\r\n"
    )
    after = {
        "a.sql": None,
        "x/one.sql": moved,
        "x/two.sql": table("b", "select o.id k from orders as o join r on r.id <> o.id"),
    }
    result = diff(workspace, before, after)
    assert (result["changes"], result["findings"], result["resolved_findings"]) == ([], [], [])
    assert result["totals"]["credits_per_month_delta"] == {"low": 0, "expected": 0, "high": 0}


@pytest.mark.parametrize(("old", "new"), [("v:id", "v:ID"), ("'a'", "'A'"), ('"a"', "a")])
def test_letter_case_counts_where_it_does_in_snowflake(workspace, old, new):
    result = diff(
        workspace,
        {"a.sql": table("a", f"SELECT {old} AS x FROM s")},
        {"a.sql": table("a", f"SELECT {new} AS x FROM s")},
    )
    assert changes(result)["A"]["edits"] == ["query"]


def test_added_removed_and_resolved(workspace):
    result = diff(workspace, {"a.sql": table("old", EXCEPT)}, {"a.sql": A})
    assert [(c["table"], c["change"], c["verdict_before"], c["reinitializes"]) for c in result["changes"]] == [
        ("A", "added", None, False),
        ("OLD", "removed", "FULL", False),
    ]
    assert [finding["rule"] for finding in result["resolved_findings"]] == ["set-difference"]
    assert workspace.run("diff", "main").returncode == 0


@pytest.mark.parametrize(("verb", "expected"), [("CREATE", set()), ("CREATE OR REPLACE", {"A"})])
def test_a_column_added_to_a_loose_table(workspace, verb, expected):
    source = verb + " TABLE orders (id INT, total INT{});"
    result = diff(workspace, {"s.sql": source.format(""), "a.sql": A}, {"s.sql": source.format(", note TEXT")})
    assert rebuilt(result) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("ALTER DYNAMIC TABLE a CLUSTER BY (id);", ("modified", "ALTER changes it in place")),
        ("DROP DYNAMIC TABLE a;", ("removed", "it is dropped")),
    ],
)
def test_a_statement_added_to_a_loose_file(workspace, statement, expected):
    [change] = diff(workspace, {"a.sql": A}, {"a.sql": A + statement})["changes"]
    assert (change["change"], change["cause"]) == expected


def test_a_consumers_lag_reaches_upstream(workspace):
    upstream = table("a", "SELECT id FROM orders", lag="DOWNSTREAM")
    faster = table("b", "SELECT id FROM a", verb="CREATE OR ALTER", lag="'5 minutes'")
    result = diff(workspace, {"a.sql": upstream, "b.sql": B}, {"b.sql": faster})
    a = changes(result)["A"]
    assert (a["change"], a["effective_lag_seconds_before"], a["effective_lag_seconds_after"]) == ("affected", 3600, 300)
    assert rebuilt(result) == set()
    assert result["totals"]["credits_per_month_delta"]["expected"] > 0


def test_an_old_finding_that_gets_graver_is_new(workspace):
    result = diff(workspace, {"a.sql": table("a", EXCEPT)}, {"a.sql": table("a", EXCEPT, "REFRESH_MODE = INCREMENTAL")})
    assert ("set-difference", "error") in [(finding["rule"], finding["severity"]) for finding in result["findings"]]


@pytest.mark.parametrize(("name", "expected"), [("loose.sql", set()), ("R__all.sql", {"A", "B"})])
def test_a_comment_reruns_only_a_repeatable_script(workspace, name, expected):
    settings = SCHEMACHANGE if expected else {}
    assert rebuilt(diff(workspace, {**settings, name: A + B}, {name: "-- Why.\n" + A + B})) == expected


def test_an_always_run_script_runs_with_no_change(workspace):
    assert rebuilt(
        diff(workspace, {**SCHEMACHANGE, "A__a.sql": A, "R__c.sql": table("c", "SELECT 1 AS x FROM s")}, {})
    ) == {"A"}


def test_an_edited_migration_rebuilds_nothing(workspace):
    result = diff(workspace, {**SCHEMACHANGE, "V1__a.sql": A + B}, {"V1__a.sql": A.replace("total", "note") + B})
    assert (rules(result), rebuilt(result), changes(result)["A"]["change"]) == ({"migration-edited"}, set(), "modified")


def test_a_migration_below_an_applied_one(workspace):
    assert rules(diff(workspace, {**SCHEMACHANGE, "V2__a.sql": A}, {"V1__b.sql": B})) == {"edit-not-deployed"}


def test_grants_that_run_again_are_not_lost(workspace):
    grant = "GRANT SELECT ON ALL DYNAMIC TABLES IN SCHEMA s TO ROLE r;"
    result = diff(workspace, {**SCHEMACHANGE, "R__a.sql": A + grant}, {"R__a.sql": A.replace("total", "note") + grant})
    assert rebuilt(result) == {"A"}
    assert not changes(result)["A"]["loses_grants"]


@pytest.mark.parametrize(
    ("edited", "expected", "warned"),
    [
        (model("select id, total from orders"), set(), True),
        (model("select id from orders").replace("1 hour", "30 minutes"), set(), False),
        (model("select id from orders", ", refresh_mode='INCREMENTAL'"), {"A", "B"}, False),
        (model("select id, total from orders", ", transient=true"), {"A", "B"}, False),
    ],
)
def test_dbt(workspace, edited, expected, warned):
    before = {
        **DBT,
        "models/a.sql": model("select id from orders"),
        "models/b.sql": model("select id from {{ ref('a') }}"),
    }
    result = diff(workspace, before, {"models/a.sql": edited})
    assert (changes(result)["A"]["change"], rebuilt(result)) == ("modified", expected)
    assert any("dbt run --full-refresh --select a" in finding["message"] for finding in result["findings"]) == warned


def test_dbt_packages_that_git_ignores_serve_both_sides(workspace):
    package = {
        "dbt_packages/tools/dbt_project.yml": "name: tools\n",
        "dbt_packages/tools/macros/m.sql": "{% macro key() %}id{% endmacro %}",
    }
    files = {
        **DBT,
        **package,
        ".gitignore": "dbt_packages/\n",
        "models/a.sql": model("select {{ tools.key() }} from s"),
    }
    assert diff(workspace, files, {})["changes"] == []


TERRAFORM = """resource "snowflake_dynamic_table" "a" {
  database  = "D"
  schema    = "S"
  name      = "A"
  warehouse = "WH"
  query     = "SELECT id FROM orders"
  target_lag {
    maximum_duration = "1 hour"
  }
}
"""
DCM = table("d.s.a", "SELECT id FROM d.s.orders", verb="DEFINE")


@pytest.mark.parametrize(
    ("files", "name", "below"),
    [
        (
            {
                "main.tf": TERRAFORM,
                "b.tf": TERRAFORM.replace('"a"', '"b"').replace('"A"', '"B"').replace("orders", "a"),
            },
            "main.tf",
            {"B"},
        ),
        (
            {
                "manifest.yml": "manifest_version: 2\ntype: DCM_PROJECT\n",
                "sources/definitions/a.sql": DCM,
                "sources/definitions/b.sql": table("d.s.b", "SELECT id FROM d.s.a", verb="DEFINE"),
            },
            "sources/definitions/a.sql",
            set(),
        ),
    ],
)
def test_declared_states(workspace, files, name, below):
    result = diff(workspace, files, {name: files[name].replace("1 hour", "30 minutes")})
    assert (list(changes(result)), rebuilt(result)) == (["A"], set())
    workspace.write({name: files[name].replace("SELECT id", "SELECT id, total")})
    assert rebuilt(workspace.json("diff", "main")) == {"A"} | below


def test_replacing_a_table_orphans_its_stream(workspace):
    source = "CREATE OR REPLACE TABLE orders (id INT{});"
    before = {"orders.sql": source.format(""), "stream.sql": "CREATE STREAM IF NOT EXISTS fresh ON TABLE orders;"}
    assert "stream-source-replaced" in rules(diff(workspace, before, {"orders.sql": source.format(", total INT")}))


def test_a_project_over_its_budget_may_not_go_further(workspace):
    commit(workspace, {"a.sql": A, "dtplan.toml": "[budget]\ncredits_per_month = 0.01\n"})
    assert workspace.run("diff", "main").returncode == 0
    workspace.write({"a.sql": A.replace("1 hour", "1 minute")})
    assert workspace.run("diff", "main").returncode == 1
    assert workspace.run("diff", "main", "--fail-on", "never").returncode == 0


def test_the_new_settings_serve_both_sides(workspace):
    settings = "[project]\ndatabase = 'D'\n[tables.B]\nrefresh_seconds = 5\n[warehouses.WH]\nsize = 'LARGE'\n"
    assert list(changes(diff(workspace, {"a.sql": A}, {"b.sql": B, "dtplan.toml": settings}))) == ["B"]


def test_a_measured_time_is_scaled_to_the_new_mode(workspace):
    settings = "[tables.A]\nrefresh_seconds = 100\n[sources.ORDERS]\nrows = 2_000_000_000\n"
    result = diff(
        workspace, {"a.sql": A, "dtplan.toml": settings}, {"a.sql": A.replace(" AS", " REFRESH_MODE = FULL AS")}
    )
    assert result["totals"]["credits_per_month_delta"]["expected"] > 1


def test_a_waiver_covers_a_finding_of_diff(workspace):
    waived = "-- dtplan: allow reader-broken: a moved to another repository\n" + B
    assert rules(diff(workspace, {"a.sql": A, "b.sql": B}, {"a.sql": None, "b.sql": waived})) == set()
    assert workspace.json("check")["findings"] == []


def test_a_branch_is_compared_at_the_merge_base_and_nothing_is_touched(workspace):
    commit(workspace, {"a.sql": A})
    git(workspace.folder, "branch", "work")
    commit(workspace, {"later.sql": table("later", EXCEPT)})
    git(workspace.folder, "checkout", "-q", "work")
    commit(workspace, {"sub folder/é.sql": B})
    workspace.write({"untracked.sql": table("c", "SELECT id FROM a")})

    def snapshot():
        return {
            path: (path.stat().st_mtime_ns, path.read_bytes()) for path in workspace.folder.rglob("*") if path.is_file()
        }

    untouched = snapshot()
    assert list(changes(workspace.json("diff", "main"))) == ["B", "C"]
    assert list(changes(workspace.json("diff", "main", "sub folder"))) == ["B"]
    assert list(changes(workspace.json("diff", "HEAD"))) == ["C"]
    assert list(changes(Workspace(workspace.folder / "sub folder").json("diff", "HEAD"))) == []
    assert "LATER" in changes(workspace.json("diff", git(workspace.folder, "rev-parse", "main").strip()))
    assert snapshot() == untouched


def test_links_submodules_and_encodings_in_the_base(workspace, tmp_path_factory):
    library = Workspace(tmp_path_factory.mktemp("library"))
    commit(library, {"c.sql": table("c", "SELECT id FROM a")})
    commit(workspace, {"a.sql": A.encode("utf-16"), "b.txt": B})
    (workspace.folder / "b.sql").symlink_to("b.txt")
    git(workspace.folder, "clone", "-q", library.folder, "library")
    commit(workspace, {})
    assert workspace.json("diff", "HEAD")["changes"] == []
    workspace.write({"b.txt": "", "library/c.sql": ""})
    assert {name: c["change"] for name, c in changes(workspace.json("diff", "HEAD")).items()} == {
        "B": "removed",
        "C": "removed",
    }


@pytest.mark.parametrize(
    ("folder", "arguments"),
    [(".", ["old", "new"]), ("new", ["../old"]), ("new", ["../old", "sql"]), (".", ["old/sql/a.sql", "new/sql/a.sql"])],
)
def test_a_folder_as_base(workspace, folder, arguments):
    workspace.write({"old/sql/a.sql": A, "new/sql/a.sql": A + B})
    assert list(changes(Workspace(workspace.folder / folder).json("diff", *arguments))) == ["B"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere"], "git fetch"),
        (["main..HEAD"], "range"),
        (["--", "--output=written"], "starts with `-`"),
        (["main", "missing"], "no such file"),
        (["main", "-"], "standard input"),
        ([""], "empty"),
    ],
)
def test_a_bad_base(workspace, arguments, said):
    commit(workspace, {"a.sql": A})
    done = workspace.run("diff", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
    assert not (workspace.folder / "written").exists()


@pytest.mark.parametrize("hash_name", ["sha1", "sha256"])
def test_only_a_changed_file_needs_its_object(workspace, hash_name):
    git(workspace.folder, "init", "-q", "-b", "main", f"--object-format={hash_name}")
    commit(workspace, {"a.sql": A})
    blob = git(workspace.folder, "rev-parse", "HEAD:a.sql").strip()
    (workspace.folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert workspace.json("diff", "HEAD")["changes"] == []
    done = workspace.write({"a.sql": A + B}).run("diff", "HEAD")
    assert done.returncode == 2
    assert "git does not have the old" in done.stderr


def test_outside_git(workspace):
    done = workspace.write({"a.sql": A}).run("diff", "main")
    assert done.returncode == 2
    assert "not in a git repository" in done.stderr


def test_a_shallow_clone(workspace, tmp_path_factory):
    commit(workspace, {"a.sql": A})
    git(workspace.folder, "checkout", "-qb", "work")
    commit(workspace, {"b.sql": B})
    clone = Workspace(tmp_path_factory.mktemp("clone"))
    git(clone.folder, "clone", "-q", "--depth=1", "--no-single-branch", workspace.folder.as_uri(), ".")
    for base in ("origin/main", "HEAD~1"):
        done = clone.run("diff", base)
        assert done.returncode == 2
        assert "--unshallow" in done.stderr


@pytest.mark.parametrize("section", ["Flagged", "Near miss"])
@pytest.mark.parametrize("page", sorted((ROOT / "rules/pages/change").glob("*.md")), ids=lambda page: page.stem)
def test_rule_pages(workspace, page, section):
    text = page.read_text().split(f"## {section}\n")[1].split("\n## ")[0]
    workspace.write(dict(re.findall(r"```\w+ (\S+)\n(.*?)```", text, re.S)))
    result = workspace.json("diff", "before", "after")
    assert result["coverage"]["failed"] == 0
    assert (page.stem in rules(result)) == (section == "Flagged")
