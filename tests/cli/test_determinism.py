"""The same input gives the same bytes, whatever the threads, the locale, the time zone and the order of a folder."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest
import usage
import workload
from conftest import ROOT, Workspace
from git_support import commit
from projects import EXPORTS, SAMPLES, files_in, older, sample
from stand_in import environment


@dataclass
class Machine:
    jobs: int
    locale: str
    zone: str
    arrange: object  # puts the names of files in the order of their creation


# Each differs from the first in every way at once, which takes a quarter of the runs that one way at a time would.
# Only in a one-byte Turkish locale does toupper('i') change.
MACHINES = [
    Machine(1, "C", "UTC", sorted),
    Machine(2, "de_DE.ISO-8859-1", "<+14>-14", lambda names: sorted(names, reverse=True)),
    Machine(7, "tr_TR.ISO-8859-9", "NST3:30NDT,M3.2.0,M11.1.0", lambda names: Random(1).sample(names, len(names))),
    Machine(64, "no_SUCH.locale", "No/Such_Zone", lambda names: Random(2).sample(names, len(names))),
]

EVERY_PAIR = "DTPLAN_EVERY_PAIR" in os.environ  # every command on every project, which takes minutes
NO_PROJECT = {"completions", "lsp", "manual", "mcp", "pull", "rules"}
ACCOUNT = {"calibrate", "health", "verify"}

TASKS = b"""CREATE STREAM fresh ON TABLE payments;
CREATE TASK post WAREHOUSE = wh SCHEDULE = 'USING CRON 0 9 * * * Europe/Berlin' AS INSERT INTO ledger SELECT id FROM fresh;
ALTER TASK post RESUME;"""


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    """A LOCPATH, which stays empty on a machine without localedef or its sources."""
    folder = tmp_path_factory.mktemp("locales")
    for machine in MACHINES[1:3] if shutil.which("localedef") else []:
        language, charset = machine.locale.split(".")
        subprocess.run(["localedef", "-i", language, "-f", charset, folder / machine.locale], capture_output=True)
    return folder


@pytest.fixture
def memory():
    """A tmpfs lists a folder by the order of creation, where a disk goes by a hash of the names."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


def listing(folder):
    return tuple(os.path.relpath(f"{at}/{name}", folder) for at, _, names in os.walk(folder) for name in names)


def in_each_format(command, *arguments):
    return [[command, *arguments, "--format", each] for each in usage.formats(command)] or [[command, *arguments]]


def every_command(subject, has_exports):
    """Those that write come last. A new command is run with no arguments until it is given some here."""
    needs = {"explain": [subject], "diff": ["../old"], "init": ["--print"], "report": ["-o", "../report.html"]}
    needs |= {"health": EXPORTS, "verify": EXPORTS, "calibrate": [*EXPORTS, "--dry-run"]}
    names = [name for name in usage.commands() if name not in NO_PROJECT and (has_exports or name not in ACCOUNT)]
    return [
        *(line for name in names for line in in_each_format(name, *needs.get(name, []))),
        ["plan", "--verbose", "--color", "always", "--growth", "2.5", "--set", "account.credit_price=2.75"],
        ["check", "--diff", "--unsafe"],
        ["check", "--write-baseline", "../baseline.json"],
        *([["calibrate", *EXPORTS]] if has_exports else []),
        ["check", "--fix", "--unsafe"],
    ]


def outputs(folder, files, commands, machine, locales=""):
    """All that the commands print and write, and the order in which the project's files were listed."""
    for side, texts in {"old": older(files), "new": files}.items():
        Workspace(folder / side).write({name: texts[name] for name in machine.arrange(list(texts))})
    workspace = Workspace(folder / "new")
    order = listing(workspace.folder)
    variables = environment(
        workspace, LC_ALL=machine.locale, LANG=machine.locale, LOCPATH=str(locales), TZ=machine.zone
    )
    results = {}
    for command in commands:
        done = workspace.run(*command, "--jobs", machine.jobs, env=variables, text=False)
        assert done.returncode in (0, 1), (command, done.stderr)
        results[" ".join(command)] = (done.returncode, done.stdout, done.stderr)
    results |= files_in(folder)
    shutil.rmtree(folder)
    return results, order


def assert_same(results, expected, machine):
    assert results.keys() == expected.keys()
    for what in expected:
        assert results[what] == expected[what], f"`{what}` differs on {machine}"


def assert_same_everywhere(folder, files, commands, locales):
    (expected, first_order), *others = [outputs(folder, files, commands, each, locales) for each in MACHINES]
    for machine, (results, _) in zip(MACHINES[1:], others, strict=True):
        assert_same(results, expected, machine)
    assert len(files) < 2 or others[0][1] != first_order, "the order of the folders did not vary"


def test_the_locales_take_effect(locales):
    if not all((locales / machine.locale / "LC_CTYPE").exists() for machine in MACHINES[1:3]):
        pytest.skip("localedef or its sources are missing, so the other tests ran with invalid locales only")

    def under(machine, *command):
        variables = {"PATH": os.defpath, "LOCPATH": str(locales), "LC_ALL": machine.locale}
        return subprocess.check_output(command, env=variables, input=b"i")

    assert under(MACHINES[1], "locale", "decimal_point") == b",\n"
    assert under(MACHINES[2], "tr", "[:lower:]", "[:upper:]") == "İ".encode("iso-8859-9")


@pytest.mark.release_only
def test_every_command_in_every_format(memory, locales):
    files = sample("production") | {"tasks.sql": TASKS}
    commands = [*in_each_format("explain", "post"), *in_each_format("rules"), ["pull", "--print-sql"]]
    assert_same_everywhere(memory / "project", files, commands + every_command("idle_customers", True), locales)


@pytest.mark.release_only
@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample(repository, memory, locales, name):
    """Each gives its plan, which holds nearly all of the analysis, and the samples share out the other commands."""
    subject = repository.json("plan", f"samples/{name}")["dynamic_tables"][-1]["name"]
    commands = every_command(subject, has_exports=False)
    share = [["plan", "--format", "json"], *commands[SAMPLES.index(name) :: len(SAMPLES)]]
    assert_same_everywhere(memory / "project", sample(name), commands if EVERY_PAIR else share, locales)


@pytest.mark.release_only
def test_hundreds_of_tables(tmp_path, memory, locales):
    workload.write(200, tmp_path)
    commands = every_command("f7_distances", has_exports=False) if EVERY_PAIR else [["plan", "--format", "json"]]
    assert_same_everywhere(memory / "project", files_in(tmp_path), commands, locales)


def test_where_only_the_order_of_files_could_decide(memory, locales):
    """Loose files that define one name, sibling projects that share names, and exports that overlap."""
    styles = ("styles/scripts", "styles/get-ddl", "styles/dbt", "styles/flyway", "styles/terraform")
    files = {f"{style}/{name}": text for style in styles for name, text in sample(style).items()}
    exports = {name: text for name, text in sample("production").items() if "task" in name}
    files |= exports | {f"{name}.again.csv": text.replace(b"FAILED,", b"SUCCEEDED,") for name, text in exports.items()}
    commands = [["plan", "--format", "json"], ["render"], ["health", *EXPORTS, "--format", "json"]]
    assert_same_everywhere(memory / "project", files, commands, locales)


@pytest.mark.parametrize(
    "paths",
    [
        ["shop/marts", "shop/core/sales.sql", "shop/staging"],
        ["styles/scripts/pipeline.sql", "styles/get-ddl/shop.sql", "minimal/pipeline.sql"],
        ["styles/dbt", "styles/terraform", "styles/flyway"],
    ],
    ids=["in one project", "loose files", "several projects"],
)
@pytest.mark.parametrize("command", ["plan", "render"])
def test_the_order_of_paths(paths, command):
    samples = Workspace(ROOT / "samples")
    forward, backward = (samples.run(command, *order, "--format", "json") for order in (paths, paths[::-1]))
    assert forward.returncode in (0, 1), forward.stderr
    assert (backward.returncode, backward.stdout) == (forward.returncode, forward.stdout)


THREADED = [
    *((name, ["check"], 1) for name in SAMPLES if name.split("/")[-1] in ("dbt", "dbt-manifest", "terraform", "dcm")),
    *((f"styles/{name}", ["plan"], 0) for name in ("schemachange", "snowddl", "sqlmesh")),
    ("shop", ["plan", "--format", "json"], 0),
    ("styles/dbt", ["diff", "../old"], 1),
    ("styles/flyway", ["optimize"], 0),
    ("cdc", ["report", "-o", "../report.html"], 0),
    ("shop", ["report", "-o", "../report.html", "--months", "3"], 0),
    ("shop", ["unblock"], 0),
    ("minimal", ["plan", "--sweep", "DAILY_SALES.lag=1h,2h,4h", "--format", "json"], 0),
    ("minimal", ["init", "--print"], 0),
    ("styles/dbt", ["check", "--fix"], 0),
    ("styles/snowsql", ["check", "--fix"], 0),
    ("production", ["health", *EXPORTS], 1),
]


@pytest.mark.threads
@pytest.mark.parametrize(
    ("name", "command", "status"), THREADED, ids=lambda each: " ".join(each) if isinstance(each, list) else None
)
def test_threads_change_nothing(tmp_path, name, command, status):
    alone, together = (Machine(jobs, "C", "UTC", sorted) for jobs in (1, 7))
    (expected, _), (results, _) = (outputs(tmp_path / "p", sample(name), [command], each) for each in (alone, together))
    assert_same(results, expected, together)
    returncode, _, errors = results[" ".join(command)]
    assert (returncode, b"Sanitizer" in errors) == (status, False)


@pytest.mark.threads
def test_threads_change_nothing_in_a_diff_from_git(workspace):
    commit(workspace, older(sample("styles/flyway")))
    alone, together = (workspace.write(sample("styles/flyway")).run("diff", "HEAD", "--jobs", jobs) for jobs in (1, 7))
    assert (together.returncode, together.stdout, together.stderr) == (1, alone.stdout, "")
