"""Binary files, empty files, pipes and links that lead nowhere, in the place of each kind of file."""

import gzip
import os
import random
import threading

import pytest
from confinement import messages, plan_confined, run_confined, verdicts
from helpers import dynamic

TABLE = dynamic("neighbour", "SELECT id FROM raw")
NOISE = gzip.compress(random.Random(1).randbytes(20_000))
DBT = {"dbt_project.yml": "name: shop\n"}
PLACES = {
    "t.sql": {},
    "t.ipynb": {},
    "main.tf": {},
    "V1__t.sql": {"flyway.toml": ""},
    "dbt_project.yml": {},
    "models/t.sql": DBT,
    "models/t.yml": DBT,
    "db/s/dynamic_table/t.yaml": {},
}


def make_room(workspace, place):
    workspace.write({f"project/{path}": text for path, text in PLACES[place].items()} | {"n.sql": TABLE})
    path = workspace.folder / "project" / place
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(NOISE), "is not text"),
        (lambda path: path.write_bytes(bytes(5000)), "is not text"),
        (lambda path: path.symlink_to("missing"), "leads nowhere"),
        (lambda path: path.symlink_to(path.name), "leads nowhere"),
        (os.mkfifo, "is a pipe"),
    ],
    ids=["binary", "zeros", "dangling", "loop", "pipe"],
)
def test_what_cannot_be_read_is_named_and_costs_no_other_file(workspace, place, make, cause):
    make(make_room(workspace, place))
    plan = plan_confined(workspace)
    assert verdicts(plan)["NEIGHBOUR"] == "INCREMENTAL"
    assert any(f"`project/{place}` was not read" in line and cause in line for line in messages(plan).splitlines())


@pytest.mark.parametrize("place", PLACES)
def test_an_empty_file_costs_no_other(workspace, place):
    make_room(workspace, place).write_bytes(b"")
    assert verdicts(plan_confined(workspace))["NEIGHBOUR"] == "INCREMENTAL"


def test_an_empty_file_alone_has_nothing_to_check(workspace):
    done = run_confined(workspace.write({"t.sql": ""}), "check", "t.sql")
    assert done.returncode == 2
    assert "found no dynamic table" in done.stderr


def test_zeros_after_a_script_do_not_hide_it(workspace):
    assert verdicts(plan_confined(workspace.write({"t.sql": TABLE + "\0" * 5000}))) == {"NEIGHBOUR": "INCREMENTAL"}


@pytest.mark.parametrize("name", ["63", "t.sql"])
def test_a_pipe_that_is_named_is_read(workspace, name):
    pipe = workspace.folder / name
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_text, args=[TABLE], daemon=True).start()
    assert verdicts(plan_confined(workspace, name)) == {"NEIGHBOUR": "INCREMENTAL"}


@pytest.mark.parametrize(
    "arguments", [["check"], ["check", "n.sql", "--config"], ["check", "n.sql", "--baseline"], ["health", "--from"]]
)
@pytest.mark.parametrize("make", [lambda path: path.symlink_to("missing"), lambda path: path.write_bytes(NOISE)])
def test_a_named_file_that_cannot_be_used_is_an_error(workspace, arguments, make):
    make(workspace.write({"n.sql": TABLE}).folder / "odd")
    done = run_confined(workspace, *arguments, "odd")
    assert done.returncode == 2
    assert "odd" in done.stdout + done.stderr


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("missing"), os.mkfifo])
def test_settings_that_cannot_be_read_are_not_passed_over(workspace, make):
    make(workspace.write({"n.sql": TABLE}).folder / "dtplan.toml")
    done = run_confined(workspace, "check")
    assert done.returncode == 2
    assert "dtplan.toml" in done.stderr


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("missing"), os.mkfifo])
def test_an_export_that_cannot_be_read_is_named(workspace, make):
    workspace.write({"exports/streams.csv": "name,database_name,schema_name,table_name,stale,stale_after\n"})
    make(workspace.folder / "exports/tasks.csv")
    done = run_confined(workspace, "health", "--from", "exports")
    assert "tasks.csv was not read" in done.stderr


def test_a_dbt_project_file_with_no_keys_is_reported(workspace):
    plan = plan_confined(workspace.write({"dbt_project.yml": "just some words\n"}))
    assert "not valid as a dbt project" in messages(plan)
    assert plan["coverage"]["failed"] == 1


@pytest.mark.parametrize(
    "text", ["[tables.café]", "é = 1", "a = 1 é", "[[[a]]]", "[ =]", "a = [}", "a = {b = ]}", "[\n"]
)
def test_toml_that_its_library_does_not_expect_is_refused(workspace, text):
    done = run_confined(workspace.write({"dtplan.toml": text}), "plan")
    assert done.returncode == 2
    assert "dtplan.toml:1:" in done.stderr
