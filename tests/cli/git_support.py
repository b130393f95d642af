"""Real git repositories for the tests of `diff`, and short ways to write their SQL."""

import os
import subprocess

ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
}


def git(folder, *arguments):
    command = ["git", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True, capture_output=True, text=True).stdout


def commit(workspace, files):
    if not (workspace.folder / ".git").exists():
        git(workspace.folder, "init", "-q", "-b", "main")
    workspace.write(files)
    git(workspace.folder, "add", "-A")
    git(workspace.folder, "commit", "-q", "--allow-empty", "-m", "Change")


def diff(workspace, before, after):
    """The diff from the files `before` to those files with `after` written over them. None deletes one."""
    commit(workspace, before)
    for name in [name for name, text in after.items() if text is None]:
        (workspace.folder / name).unlink()
    workspace.write({name: text for name, text in after.items() if text is not None})
    return workspace.json("diff", "main")


def table(name, query, options="", verb="CREATE OR REPLACE", lag="'1 hour'"):
    return f"{verb} DYNAMIC TABLE {name} TARGET_LAG = {lag} WAREHOUSE = wh {options} AS\n{query};\n"


def changes(result):
    return {change["table"]: change for change in result["changes"]}


def rebuilt(result):
    return {change["table"] for change in result["changes"] if change["reinitializes"]}


def rules(result):
    return {finding["rule"] for finding in result["findings"] if finding["severity"] != "note"}
