"""Git says which files are ignored. Whenever it cannot, more is read and never less."""

import os
import shutil
import signal
import subprocess

import pytest
from conftest import BINARY
from git_support import ENVIRONMENT, commit, git
from lsp_client import LspClient
from styles_support import scripts, table

FILES = {".gitignore": "old*\n", "a.sql": table("a"), "old.sql": table("old")}


def files_read(workspace, *paths, **variables):
    return [script["file"] for script in scripts(workspace, *paths, env=ENVIRONMENT | variables)]


def notes(workspace, **variables):
    found = workspace.json("check", env=ENVIRONMENT | variables)["findings"]
    return [(it["file"], it["message"]) for it in found if it["rule"] == "gitignore-not-applied"]


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def git_runs(tmp_path_factory, monkeypatch):
    """Counts the times that git is started."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "log").touch()
    script(folder / "git", f'echo >> "{folder}/log"; exec "{shutil.which("git")}" "$@"')
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return lambda: len((folder / "log").read_text())


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_tracked_file_is_read_whatever_the_patterns_say(workspace, version):
    commit(workspace, {"sql/tracked.sql": table("a")})
    workspace.write({".gitignore": "sql/", "sql/other.sql": table("b")})
    git(workspace.folder, "update-index", "--index-version", version)
    assert files_read(workspace) == ["sql/tracked.sql"]


def test_a_named_folder_is_read_though_it_is_ignored(workspace):
    commit(workspace, FILES | {"old/x/y/b.sql": table("b"), "s/t/c.sql": table("c"), "s/t/old.sql": table("d")})
    assert files_read(workspace, "old/x/y") == ["old/x/y/b.sql"]
    assert files_read(workspace, "s/t") == ["s/t/c.sql"]


@pytest.mark.parametrize(
    "rules",
    [{".gitignore": "gen/*\n!gen/.gitkeep\n"}, {".gitignore": "gen/**\n"}, {"gen/.gitignore": "*\n!.gitignore\n"}],
)
def test_a_named_folder_is_read_though_all_that_it_holds_is_ignored(workspace, rules):
    commit(workspace, {"a.sql": table("a"), "gen/.gitkeep": "", "gen/b.sql": table("b")} | rules)
    assert (files_read(workspace), files_read(workspace, "gen")) == (["a.sql"], ["gen/b.sql"])


def test_a_named_folder_of_listed_files_keeps_its_ignored_ones_out(workspace):
    commit(workspace, {".gitignore": "*\n!*/\n!*.tf\n", "infra/main.tf": "", "infra/stale.sql": table("old")})
    assert workspace.json("check", "infra", "--allow-empty")["coverage"]["analyzed"] == 0


def test_a_named_folder_is_read_whole_though_it_is_ignored_and_holds_a_tracked_file(workspace):
    commit(workspace, {"old/x/a.sql": table("a"), "s/c.sql": table("c")})
    workspace.write({".gitignore": "old/\ns/*\n", "old/x/b.sql": table("b"), "s/d.sql": table("d")})
    assert files_read(workspace, "old") == files_read(workspace, "old/x") == ["old/x/a.sql", "old/x/b.sql"]
    assert files_read(workspace, "s") == ["s/c.sql"]
    assert files_read(workspace) == ["old/x/a.sql", "s/c.sql"]


def test_a_linked_work_tree_shares_the_repositorys_excludes(workspace, tmp_path_factory):
    commit(workspace, {"a.sql": table("a")})
    workspace.write({".git/info/exclude": "b.sql\n"})
    linked = type(workspace)(tmp_path_factory.mktemp("linked"))
    git(workspace.folder, "worktree", "add", "--detach", linked.folder)
    assert files_read(linked.write({"b.sql": table("b")})) == ["a.sql"]


@pytest.mark.parametrize(
    "prepare",
    [lambda: os.close(0), lambda: os.close(2), lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)],
    ids=["no standard input", "no standard error", "SIGCHLD ignored"],
)
def test_git_answers_however_dtplan_was_started(workspace, prepare):
    commit(workspace, FILES)
    workspace.write({"a.sql": table("a") + "\n-- edited\n"})
    done = subprocess.run(
        [BINARY, "diff", "main"],
        cwd=workspace.folder,
        env=os.environ | ENVIRONMENT,
        capture_output=True,
        text=True,
        preexec_fn=prepare,
    )
    assert (done.returncode, "No dynamic table changes" in done.stdout) == (0, True)


def test_outside_a_repository_nothing_is_ignored(workspace):
    assert (files_read(workspace.write(FILES)), notes(workspace)) == (["a.sql", "old.sql"], [])


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({"PATH": "/nowhere:."}, "git is not installed"), ({"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, "dubious ownership")],
)
def test_when_git_gives_no_answer_all_is_read_with_a_note(workspace, variables, cause):
    commit(workspace, FILES)
    script(workspace.folder / "git", "exit 0")
    assert (files_read(workspace), notes(workspace)) == (["a.sql"], [])
    assert files_read(workspace, **variables) == ["a.sql", "old.sql"]
    ((file, message),) = notes(workspace, **variables)
    assert (file, cause in message) == (".gitignore", True)
    done = workspace.run("diff", "main", env=ENVIRONMENT | variables)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_repository_cannot_make_git_run_a_command(workspace):
    commit(workspace, FILES)
    monitor = script(workspace.folder / ".git/monitor", f'touch "{workspace.folder}/ran"')
    git(workspace.folder, "config", "core.fsmonitor", monitor)
    assert files_read(workspace) == ["a.sql"]
    assert workspace.json("diff", "main")["changes"] == []
    assert not (workspace.folder / "ran").exists()
    git(workspace.folder, "status")
    assert (workspace.folder / "ran").exists()


def test_the_repositorys_excludes_count_and_the_users_do_not(workspace, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "git").mkdir()
    (home / "git/ignore").write_text("a.sql\n")
    commit(workspace, {})
    workspace.write({".git/info/exclude": "b.sql\n", "a.sql": table("a"), "b.sql": table("b")})
    assert files_read(workspace, XDG_CONFIG_HOME=str(home)) == ["a.sql"]


@pytest.mark.parametrize("is_submodule", [False, True])
def test_a_nested_repository_has_its_own_rules_even_in_a_hook(workspace, is_submodule):
    commit(workspace, FILES)
    inner = type(workspace)(workspace.folder / "lib/inner")
    inner.folder.mkdir(parents=True)
    commit(inner, {"old_kept.sql": table("b"), "tmp_kept.sql": table("c")})
    inner.write({".gitignore": "tmp*\n", "tmp.sql": table("d")})
    workspace.write({"lib/old.sql": table("e")})
    if is_submodule:
        git(workspace.folder, "submodule", "add", "./lib/inner", "lib/inner")
        git(workspace.folder, "submodule", "absorbgitdirs")
    hook = {"GIT_DIR": f"{workspace.folder}/.git", "GIT_INDEX_FILE": f"{workspace.folder}/.git/index"}
    expected = ["a.sql", "lib/inner/old_kept.sql", "lib/inner/tmp_kept.sql"]
    assert files_read(workspace) == files_read(workspace, **hook) == expected


def test_a_plain_copy_is_compared_under_the_same_rules(workspace, tmp_path_factory):
    commit(workspace, FILES | {"s/old.sql": table("b")})
    copy = tmp_path_factory.mktemp("copy") / "base"
    shutil.copytree(workspace.folder, copy, ignore=shutil.ignore_patterns(".git"))
    (copy / "older.sql").write_text(table("older"))
    (copy / "gone.sql").write_text(table("gone"))
    assert [change["table"] for change in workspace.json("diff", copy)["changes"]] == ["GONE"]


def test_git_runs_once_and_only_when_there_are_rules(workspace, git_runs):
    commit(workspace, {"a.sql": table("a")})
    assert (len(scripts(workspace)), git_runs()) == (1, 0)
    workspace.write(FILES | {"s/.gitignore": "b.sql", "s/b.sql": table("b")})
    assert (len(scripts(workspace)), git_runs()) == (1, 1)


@pytest.mark.threads
def test_the_language_server_follows_the_rules_and_the_index(workspace, tmp_path_factory):
    commit(workspace, FILES | {"old.sql": table("old", "SELECT (")})
    client = LspClient(BINARY, workspace.folder, tmp_path_factory.mktemp("cache"))

    def is_read():
        client.type("a.sql", FILES["a.sql"])
        client.catch_up()
        return bool(client.diagnostics.get((workspace.folder / "old.sql").as_uri()))

    assert not is_read()
    workspace.write({".gitignore": "new*\n"})
    assert is_read()
    workspace.write({".gitignore": "old*\n"})
    assert not is_read()
    git(workspace.folder, "add", "--force", "old.sql")
    assert is_read()
    assert client.end() == 0
