from contextlib import closing

import pytest

from .help_text import commands, options
from .shells import Fish, TerminalShell
from .support import BINARY, run

pytestmark = pytest.mark.release_only


@pytest.fixture(params=["bash", "zsh", "fish"])
def shell(request, tmp_path):
    folder = tmp_path / "project"
    (folder / "models").mkdir(parents=True)
    for name in ("orders.sql", "daily sales.sql", "models/customers.sql"):
        (folder / name).touch()
    name = request.param
    with closing(Fish(tmp_path, folder) if name == "fish" else TerminalShell(name, tmp_path, folder)) as started:
        yield started


CASES = {
    "pl": "plan",
    "--vers": "--version",
    "--color never opt": "optimize",
    "--color never plan --gr": "--growth",
    "plan --format cs": "csv",
    "plan --format=cs": "--format=csv",
    "check --format sa": "sarif",
    "check --strict --fail-on ne": "never",
    "diff check --format sa": "sarif",
    "completions z": "zsh",
    "rules clock-fu": "clock-function",
    "plan ord": "orders.sql",
    "plan dai": "daily sales.sql",
    "plan orders.sql models/cu": "models/customers.sql",
    "check --strict ord": "orders.sql",
    "check --var env=prod ord": "orders.sql",
    "explain task:load ord": "orders.sql",
    "report -o ord": "orders.sql",
    "health --state ord": "orders.sql",
    # Nothing fits these.
    "ord": "ord",
    "plan --format sa": "sa",
    "plan --jobs ord": "ord",
    "plan --stri": "--stri",
    "health ord": "ord",
}


def test_tab_completes_what_fits_the_place(shell):
    assert {line: shell.complete(line) for line in CASES} == CASES


def test_every_command_and_option_completes(shell):
    for command in commands():
        assert shell.complete(command[:-1]) == command
        names = options(command)
        for name in names:
            if all(other.startswith(name) for other in names if other.startswith(name[:-1])):
                assert shell.complete(f"{command} {name[:-1]}").rstrip("=") == name, command


def test_the_bash_script_passes_shellcheck():
    run("shellcheck", "--shell=bash", "-", input=run(BINARY, "completions", "bash").stdout)


def test_the_zsh_script_can_be_sourced_too():
    script = 'autoload compinit; compinit -u -D; source <("$0" completions zsh); print $_comps[dtplan]'
    assert run("zsh", "-f", "-c", script, BINARY).stdout == "_dtplan\n"


def test_another_shell_is_refused():
    assert "bash,zsh,fish" in run(BINARY, "completions", "tcsh", expect=2).stderr
