"""Which files are read, and in which project."""

import subprocess

from styles_support import all_output, findings, scripts, table


def files_read(workspace, *paths):
    return [script["file"] for script in scripts(workspace, *paths)]


def test_a_folder_yields_sql_files_and_scripts_with_no_extension(workspace):
    workspace.write(
        {
            "A.SQL": table("a"),
            "deploy": "-- run me\n" + table("b"),
            "Makefile": "all:\n\techo create",
            "NOTES": "Create a folder first; then drop the files in it.",
            "c.ddl": table("c"),
        }
    )
    assert files_read(workspace) == ["A.SQL", "deploy"]
    assert [found["file"] for found in findings(workspace, "file-not-read")] == ["c.ddl"]
    assert files_read(workspace, "c.ddl") == ["c.ddl"]


def test_standard_input_and_missing_paths(workspace):
    assert workspace.json("plan", "-", input=table("piped"))["dynamic_tables"][0]["file"] == "<stdin>"
    missing = workspace.run("plan", "nowhere")
    assert missing.returncode == 2
    assert "nowhere" in missing.stderr


def test_a_path_inside_a_project_brings_the_project(workspace):
    files = {
        "up.sql": table("up", "SELECT id FROM a EXCEPT SELECT id FROM b"),
        "marts/mid.sql": table("mid", "SELECT id FROM up"),
        "down.sql": table("down", "SELECT id FROM mid"),
    }
    workspace.write(files)
    assert {name: row["verdict"] for name, row in workspace.tables("marts").items()} == {"MID": "INCREMENTAL"}
    workspace.write({"dtplan.toml": ""})
    assert {name: row["verdict"] for name, row in workspace.tables("marts").items()} == {"MID": "FULL", "DOWN": "FULL"}


def test_ignored_excluded_and_generated_files_are_skipped(workspace):
    names = ["keep.sql", "tmp_a.sql", "tmp_keep.sql", "build/x.sql", "sub/build", "sub/local.sql", "scratch/a/b.sql"]
    names += ["node_modules/p/x.sql", ".venv/x.sql", "out/x.sql", "a/b/deep.sql"]
    workspace.write({name: table("t") for name in names})
    workspace.write(
        {
            ".gitignore": "tmp_*\n!tmp_keep.sql\nbuild/\n**/b/deep.sql\n",
            "sub/.gitignore": "/local.sql",
            "dtplan.toml": '[project]\nexclude = ["scratch/**"]',
        }
    )
    subprocess.run(["git", "init", "-q"], cwd=workspace.folder, check=True)
    assert files_read(workspace) == ["keep.sql", "sub/build", "tmp_keep.sql"]
    assert [found["file"] for found in findings(workspace, "file-not-read")] == ["out/x.sql"]
    assert files_read(workspace, "out") == ["out/x.sql"]


def test_loops_of_links_end_with_a_message(workspace):
    workspace.write({"sql/a.sql": table("a")})
    (workspace.folder / "sql/again").symlink_to("..")
    (workspace.folder / "self.sql").symlink_to("self.sql")
    assert files_read(workspace) == ["sql/a.sql"]
    assert ["loop" in found["message"] for found in findings(workspace, "file-not-read")] == [True, True]


def test_a_file_past_the_limit_is_refused_and_the_rest_is_read(workspace):
    workspace.write({"a.sql": table("a")})
    with (workspace.folder / "huge.sql").open("wb") as sparse:
        sparse.truncate(256 * 2**20 + 1)
    plan = workspace.json("plan")
    assert (len(plan["dynamic_tables"]), plan["coverage"]["failed"]) == (1, 1)
    assert "256 MB" in findings(workspace, "limit-exceeded")[0]["message"]


def test_a_program_is_named_but_its_line_is_not_shown(workspace):
    workspace.write({"run.py": f'\nconnect(password="hunter2").execute("{table("a").strip()}")'})
    assert [(found["file"], found["line"]) for found in findings(workspace, "file-not-read")] == [("run.py", 2)]
    assert "hunter2" not in all_output(workspace)


def test_settings_give_names_their_database_and_schema(workspace):
    workspace.write({"a.sql": table("a"), "dtplan.toml": '[project]\ndatabase = "shop"\nschema = "marts"'})
    assert workspace.tables()["A"]["name"] == "SHOP.MARTS.A"


def test_schemachange_replays_by_name_across_folders(workspace):
    order = ["z/V2.63.9__a.sql", "a/v2.63.10__b.SQL", "m/V10__c.sql.jinja", "z/R__a2.sql", "a/R__a10.sql", "A__x.sql"]
    workspace.write({name: "SELECT 1;" for name in order})
    workspace.write({"schemachange-config.yml": "", "z/V3_misnamed.sql": table("never")})
    assert files_read(workspace) == order
    assert [found["file"] for found in findings(workspace, "file-not-read")] == ["z/V3_misnamed.sql"]


def test_schemachange_variables_modules_and_secrets(workspace):
    workspace.write(
        {
            "schemachange-config.yml": "modules-folder: modules\nsnowflake-database: shop\nvars:\n"
            "  lag: 2 hours\n  area: {{ env_var('DTPLAN_TEST_AREA') }}\n  secrets: {key: hunter2}\n",
            "modules/names.j2": "{% macro name(of) %}{{ area }}.{{ of }}{% endmacro %}",
            "V1__a.sql": "{% from 'names.j2' import name %}"
            + table("{{ name('a') }}", "SELECT id, '{{ secrets.key }}' AS k FROM t", "{{ lag }}"),
        }
    )
    row = workspace.tables()["A"]
    assert (row["name"], row["target_lag"]) == ("SHOP.{{DTPLAN_TEST_AREA}}.A", "2 hours")
    assert "hunter2" not in all_output(workspace)


def test_flyway_orders_by_version_and_skips_undo_scripts(workspace):
    order = ["B1.1__base.sql", "V1_2__a.sql", "V1.2.1__b.sql", "V1.10__c.sql", "R__a.sql", "afterMigrate.sql"]
    workspace.write({name: "SELECT 1;" for name in [*order, "U1_2__a.sql", "V1__covered.sql"]})
    workspace.write({"flyway.conf": "flyway.url=jdbc:snowflake://host/?db=shop\nflyway.schemas=core,other\n"})
    workspace.write({"V1_2__a.sql": table("a")})
    assert files_read(workspace) == order
    assert workspace.tables()["A"]["name"] == "SHOP.CORE.A"


def test_migrations_with_no_settings_split_where_versions_repeat(workspace):
    workspace.write({name: table("a") for name in ["eu/V1__a.sql", "eu/views/R__v.sql", "us/V1__other.sql"]})
    assert [script["project"] for script in scripts(workspace)] == ["eu", "eu", "us"]
