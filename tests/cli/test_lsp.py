"""The language server beside `check`, with broken messages, and in Neovim."""

import json
import os
import random
import re
import shutil
import subprocess
import time
from collections import Counter

import pytest
import workload
from conftest import BINARY, ROOT, Workspace
from helpers import dynamic
from lsp_client import LspClient

pytestmark = pytest.mark.threads

SEVERITIES = {"error": 1, "warning": 2, "note": 3}
PIECES = ["", ",", "(", "'", "nope", "\r\n", "{{", "{{ x }}", ";", "/* 😀 */", ", CURRENT_TIMESTAMP() AS seen", " RANDOM() AS r,",
          " EXCEPT SELECT 1", "\n-- dtplan: allow clock-function: it is meant\n", " DOWNSTREAM ", " LIMIT 5"]  # fmt: skip


@pytest.fixture
def serve(tmp_path):
    clients = []

    def start(folder):
        clients.append(LspClient(BINARY, folder, tmp_path / "cache"))
        return clients[-1]

    yield start
    assert [client.end() for client in clients] == [0] * len(clients)


def read(path):
    return path.read_bytes().decode()


def position(folder, name, line, column):
    text = re.split(r"\r\n|\r|\n", read(folder / name))[line - 1] if (folder / name).is_file() else ""
    return {"line": line - 1, "character": len(text[: column - 1].encode("utf-16-le")) // 2}


def diagnostics_of_check(folder):
    """Null when `check` refuses the settings."""
    done = Workspace(folder).run("check", "--allow-empty", "--format", "json")
    if done.returncode == 2:
        return None
    found = Counter()
    for it in json.loads(done.stdout)["findings"]:
        start = position(folder, it["file"], it["line"], it["column"])
        end = position(folder, it["file"], it["end_line"], it["end_column"])
        message = it["message"] + " (likely)" * (it["confidence"] == "likely")
        found[
            it["file"],
            it["rule"],
            SEVERITIES[it["severity"]],
            message,
            str(sorted(start.items())),
            str(sorted(end.items())),
        ] += 1
    return found


def diagnostics_of_server(client):
    client.catch_up()
    found = Counter()
    for uri, diagnostics in client.diagnostics.items():
        for it in diagnostics:
            start, end = (str(sorted(it["range"][key].items())) for key in ("start", "end"))
            found[
                uri.removeprefix(client.folder.as_uri() + "/"),
                it.get("code"),
                it["severity"],
                it["message"],
                start,
                end,
            ] += 1
    return found


def mutated(text, rng):
    words = list(re.finditer(r"\w+", text)) or [re.match("", text)]
    word = rng.choice(words)
    piece = rng.choice([*PIECES, rng.choice(words)[0], rng.choice(words)[0]])
    return text[: rng.choice([word.start(), word.end()])] + piece + text[word.end() :]


def act(client, texts, rng):
    """One thing that a user does. `texts` holds every file as they see it."""
    name = rng.choice(sorted(name for name in texts if name.endswith(".sql")))
    path = client.folder / name
    action = rng.choice(["type"] * 6 + ["undo", "save", "close", "write", "create", "create unsaved", "delete"])
    if action in ("type", "undo"):
        texts[name] = read(path) if action == "undo" and path.exists() else mutated(texts[name], rng)
        client.type(name, texts[name])
    elif action == "save":
        path.write_bytes(texts[name].encode())
    elif action == "write" and name not in client.versions:
        texts[name] = mutated(texts[name], rng)
        path.write_bytes(texts[name].encode())
    elif action.startswith("create"):
        new = name.replace(".sql", f"_{rng.randrange(100)}.sql")
        texts[new] = mutated(texts[name], rng)
        if action == "create":
            (client.folder / new).write_bytes(texts[new].encode())
        if action != "create" or new in client.versions:
            client.type(new, texts[new])
    elif action in ("close", "delete") and sum(name.endswith(".sql") for name in texts) > 2:
        if action == "delete":
            path.unlink(missing_ok=True)
        if name in client.versions:
            client.close(name)
        texts[name] = read(path) if path.exists() else None
        if texts[name] is None:
            del texts[name]


@pytest.mark.parametrize("seed", range(int(os.environ.get("DTPLAN_EDIT_SEEDS", 2))))
@pytest.mark.parametrize(
    "sample", ["shop", "cdc", "styles/dbt", "styles/flyway", "styles/dcm", "styles/sqlmesh", "large"]
)
def test_after_any_edits_the_diagnostics_are_those_of_check(tmp_path, serve, sample, seed):
    folder, fresh = tmp_path / "edited", tmp_path / "fresh"
    if sample == "large":
        workload.write(30, folder, declare=True)
        (folder / "padding.txt.sql").write_text("-- so that the edited file is answered first\n" * 5000)
    else:
        shutil.copytree(ROOT / "samples" / sample, folder)
    texts = {str(path.relative_to(folder)): read(path) for path in folder.rglob("*") if path.is_file()}
    client, rng, compared = serve(folder), random.Random(f"{sample} {seed}"), 0
    for _ in range(6):
        shutil.rmtree(fresh, ignore_errors=True)
        expected, found = diagnostics_of_check(Workspace(fresh).write(texts).folder), diagnostics_of_server(client)
        if expected is None:
            assert any(name == "dtplan.toml" for name, *_ in found)
        else:
            assert found == expected
            compared += 1
        for _ in range(rng.randint(1, 5)):
            act(client, texts, rng)
    assert compared > 0


@pytest.fixture
def small(workspace, serve):
    return serve(workspace.write({"project/d.sql": dynamic("d", "SELECT RANDOM() AS r FROM t")}).folder / "project")


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def a_request(method, params):
    return framed(json.dumps({"jsonrpc": "2.0", "id": "x", "method": method, "params": params}).encode())


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (framed(b'{"id": 1, "method"'), -32700, "not JSON"),
        (framed(b'{"id": 1, "method": "\xff"}'), -32700, "UTF-8"),
        (framed(b""), -32700, "not JSON"),
        (framed(b"[" * 100_000), -32700, "nests deeper"),
        (framed(b"[]"), -32600, "one JSON object"),
        (framed(b'{"id": {}, "method": "shutdown"}'), -32600, "`id`"),
        (framed(b'{"id": 1, "method": 5}'), -32600, "`method`"),
        (b"Content-Type: text\r\n\r\n{}", -32700, "no Content-Length"),
        (b"Content-Length: -1\r\n\r\n{}", -32700, "number of bytes"),
        (b"Content-Length: 99999999999999999999999\r\n\r\n{}", -32700, "limit of 64 MB"),
        (b'Content-Length: 3\r\n\r\n{"id": 1, "method": "exit"}', -32700, "not JSON"),
        (a_request("no/such", {}), -32601, "no/such"),
        (a_request("initialize", {}), -32600, "already"),
        (a_request("textDocument/codeLens", {"textDocument": 5}), -32602, "do not fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_message_gets_an_error_and_the_server_goes_on(small, data, code, cause):
    small.write(data)
    error = small.wait_for(lambda message: "error" in message)["error"]
    assert (error["code"], cause in error["message"]) == (code, True)
    assert "FULL" in json.dumps(small.request("textDocument/codeLens", {"textDocument": small.document("d.sql")}))


def test_a_malformed_change_is_refused_whole(small):
    small.type("d.sql", dynamic("d", "SELECT k FROM t"))
    nowhere = {"start": {"line": -1, "character": 0}, "end": {"line": 0, "character": 0}}
    changes = [{"text": "CREATE VIEW ("}, {"range": nowhere, "text": ""}]
    small.notify("textDocument/didChange", {"textDocument": small.document("d.sql"), "contentChanges": changes})
    assert "from 0 up" in small.wait_for(lambda it: it.get("method") == "window/showMessage")["params"]["message"]
    assert not diagnostics_of_server(small)


@pytest.mark.parametrize(("how", "code"), [("edit", -32801), ("cancel", -32800)])
def test_work_that_nobody_waits_for_is_dropped(tmp_path, serve, how, code):
    workload.write(300, tmp_path / "project")
    client = serve(tmp_path / "project")
    client.type("f0/trips.sql", "")
    # One write holds both, and the first analysis is still running when they are read.
    change = {"textDocument": client.document("f0/trips.sql"), "contentChanges": [{"text": " "}]}
    method, params = ("textDocument/didChange", change) if how == "edit" else ("$/cancelRequest", {"id": "x"})
    later = framed(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())
    client.write(a_request("textDocument/codeLens", {"textDocument": client.document("f1/trips.sql")}) + later)
    assert client.wait_for(lambda message: message.get("id") == "x")["error"]["code"] == code


def rules_by_file(client, folder):
    client.catch_up()
    found = {
        uri.removeprefix(folder.as_uri() + "/"): {it.get("code") for it in each}
        for uri, each in client.diagnostics.items()
    }
    return {name: rules for name, rules in found.items() if rules}


def settle(client):
    """A file that has just been written is read again whatever its stamp says, which would hide a stamp that misses."""
    time.sleep(0.05)
    client.catch_up()


BROKEN = "CREATE VIEW v AS SELECT (;\n"


@pytest.mark.parametrize("how", ["deleted", "moved", "not made yet"])
def test_a_folder_may_go_and_come_back(workspace, serve, how):
    top = workspace.write({"other/o.sql": BROKEN}).folder
    if how != "not made yet":
        workspace.write({"project/a.sql": BROKEN})
    client = serve(top / "project")
    client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [{"uri": (top / "other").as_uri()}]}})
    assert ("project/a.sql" in rules_by_file(client, top)) == (how != "not made yet")
    if how == "moved":
        (top / "project").rename(top / "aside")
    shutil.rmtree(top / "project", ignore_errors=True)
    assert set(rules_by_file(client, top)) == {"other/o.sql"}
    workspace.write({"project/b.sql": BROKEN})
    assert set(rules_by_file(client, top)) == {"other/o.sql", "project/b.sql"}


@pytest.mark.parametrize(("root", "spelling"), [("link", "real"), ("real", "link")])
def test_a_file_that_is_opened_through_a_link_counts_for_its_folder(workspace, serve, root, spelling):
    view = "CREATE VIEW v AS SELECT a AS k FROM t;\n"
    top = workspace.write(
        {"real/v.sql": view + BROKEN.replace(" v ", " u "), "real/d.sql": dynamic("d", "SELECT k FROM v")}
    ).folder
    (top / "link").symlink_to("real")
    client = serve(top / root)
    saved = rules_by_file(client, top)
    assert saved[f"{root}/v.sql"] == {"syntax-error"}
    client.folder = top
    client.type(f"{spelling}/v.sql", view.replace(" k", " j"))
    typed = rules_by_file(client, top)
    assert (set(typed), "unknown-column" in typed[f"{root}/d.sql"]) == ({f"{root}/d.sql"}, True)
    assert client.request("textDocument/codeLens", {"textDocument": client.document(f"{spelling}/v.sql")})["result"]

    client.type(f"{spelling}/v.sql", BROKEN)
    assert "syntax-error" in rules_by_file(client, top)[f"{spelling}/v.sql"]
    client.type(f"{root}/v.sql", view)
    assert [name for name in rules_by_file(client, top) if name.endswith("v.sql")] == [f"{spelling}/v.sql"]
    client.close(f"{root}/v.sql")
    client.close(f"{spelling}/v.sql")
    assert rules_by_file(client, top) == saved


def test_a_file_of_the_project_outside_the_folder_gets_its_findings(workspace, serve):
    beside = dynamic("b", "SELECT RANDOM() AS r FROM t")
    top = workspace.write(
        {"dtplan.toml": "", "mine/a.sql": dynamic("a", "SELECT k FROM t"), "theirs/b.sql": beside}
    ).folder
    client = serve(workspace.folder / "first")
    client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [{"uri": (top / "mine").as_uri()}]}})
    assert "theirs/b.sql" not in rules_by_file(client, top)
    client.folder = top
    client.type("theirs/b.sql", beside)
    expected = {rule for name, rule, *_ in diagnostics_of_check(top) if name == "theirs/b.sql"}
    assert rules_by_file(client, top)["theirs/b.sql"] == expected


@pytest.mark.parametrize("setting", ["../exports/columns.csv", "../exports"])
def test_an_export_of_columns_is_followed_even_while_it_is_wrong(workspace, serve, setting):
    header = "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,DATA_TYPE,ORDINAL_POSITION\n"
    files = {
        "project/dtplan.toml": f'[project]\ncolumns = "{setting}"\n',
        "project/d.sql": dynamic("d", "SELECT k FROM a.b.t"),
    }
    top = workspace.write({**files, "exports/columns.csv": header + "A,B,T,J,TEXT,first\n"}).folder
    client = serve(top / "project")
    for column in "JKJ":
        settle(client)
        (top / "exports/columns.csv").write_text(f"{header}A,B,T,{column},TEXT,1\n")
        assert ("unknown-column" in rules_by_file(client, top).get("project/d.sql", ())) == (column == "J")


def test_a_copy_that_keeps_the_time_and_the_size_is_noticed(workspace, serve):
    path = workspace.write({"project/a.sql": BROKEN}).folder / "project/a.sql"
    os.utime(path, (1e9, 1e9))
    client = serve(path.parent)
    for text in [BROKEN, BROKEN.replace("(", "1")] * 3:
        settle(client)
        path.write_text(text)
        os.utime(path, (1e9, 1e9))
        assert ("syntax-error" in rules_by_file(client, path.parent).get("a.sql", ())) == (text == BROKEN)


def test_a_client_may_write_much_before_it_reads(small):
    for _ in range(200):
        small.send({"id": "x", "method": "no/such" * 2000})
    assert "FULL" in json.dumps(small.request("textDocument/codeLens", {"textDocument": small.document("d.sql")}))


@pytest.mark.parametrize("seed", range(3))
def test_many_changes_in_one_message_apply_in_turn(small, seed):
    rng, text = random.Random(seed), "\n" * 5
    small.type("e.sql", text)

    def place():
        lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z", text)
        row, column = rng.randrange(len(lines) + 2), rng.randrange(4)
        within = min(column, len(lines[row].rstrip("\r\n"))) if row < len(lines) else 0
        return len("".join(lines[:row])) + within, {"line": row, "character": column}

    for _ in range(20):
        changes = []
        for _ in range(rng.randint(1, 30)):
            first = place()
            (begin, start), (end, stop) = sorted([first, rng.choice([first, first, place()])], key=lambda it: it[0])
            piece = "".join(rng.choices([" ", " ", "\r", "\n"], k=rng.randrange(5)))
            changes.append({"range": {"start": start, "end": stop}, "text": piece})
            text = text[:begin] + piece + text[end:]
        far = {"line": 10**6, "character": 0}
        changes.append({"range": {"start": far, "end": far}, "text": BROKEN})
        small.notify("textDocument/didChange", {"textDocument": small.document("e.sql"), "contentChanges": changes})
        found = diagnostics_of_server(small)
        small.type("e.sql", text + BROKEN)
        assert found == diagnostics_of_server(small)
        assert any(name == "e.sql" for name, *_ in found)
        small.type("e.sql", text)


@pytest.mark.parametrize("default", ["view", "table"])
def test_a_waiver_never_goes_inside_a_templates_tag(workspace, serve, default):
    config = "{{ config(\n  materialized = 'dynamic_table',\n  target_lag = 'DOWNSTREAM',\n  snowflake_warehouse = 'w'\n) }}\n"
    text = f"/* the orders */\n\n{config}select k from a.b.t\n"
    folder = (
        workspace.write(
            {"p/dbt_project.yml": f"name: p\nmodels:\n  p:\n    +materialized: {default}\n", "p/models/m.sql": text}
        ).folder
        / "p"
    )
    client = serve(folder)
    client.type("models/m.sql", text)
    (mark,) = (it for it in client.first_diagnostics("models/m.sql") if it["code"] == "downstream-never-refreshes")
    params = {"textDocument": client.document("models/m.sql"), "range": mark["range"], "context": {}}
    (waiver,) = (
        it for it in client.request("textDocument/codeAction", params)["result"] if "Allow downstream" in it["title"]
    )
    ((edit,),) = waiver["edit"]["changes"].values()
    lines = text.splitlines(keepends=True)
    lines.insert(edit["range"]["start"]["line"], edit["newText"])
    assert config in "".join(lines)
    client.type("models/m.sql", "".join(lines))
    assert rules_by_file(client, folder) == {}


def test_a_waiver_never_swallows_the_next_line(workspace, serve):
    text = dynamic("d", "SELECT k\n  {%- if true %} EXCEPT SELECT 1{% endif %}\n").replace(
        "SELECT k", "SELECT k FROM t"
    )
    client = serve(workspace.write({"p/d.sql": text}).folder / "p")
    client.type("d.sql", text)
    (mark,) = (it for it in client.first_diagnostics("d.sql") if it["code"] == "set-difference")
    params = {"textDocument": client.document("d.sql"), "range": mark["range"], "context": {}}
    (waiver,) = (it for it in client.request("textDocument/codeAction", params)["result"] if "Allow set" in it["title"])
    ((edit,),) = waiver["edit"]["changes"].values()
    assert edit["range"]["start"]["line"] == 0


@pytest.mark.parametrize("broken", ["first", "later"])
def test_a_half_typed_definition_does_not_hide_the_other_edits_to_its_file(workspace, serve, broken):
    first, view = "CREATE VIEW first AS SELECT 1 AS k;\n", "CREATE VIEW v AS SELECT k FROM t;\n"
    reader = dynamic("d", "SELECT k FROM v")
    client = serve(workspace.write({"p/v.sql": first + view, "p/d.sql": reader}).folder / "p")
    client.type("v.sql", first + view)
    client.type("d.sql", reader)
    client.catch_up()
    half_typed = f"CREATE VIEW {broken} AS SELECT 1 AS k, (;\n"
    edited = view.replace(";", " EXCEPT SELECT 1;")
    client.type("v.sql", half_typed + edited + "-- more" if broken == "first" else first + edited + half_typed)
    document = {"textDocument": client.document("d.sql")}
    (lens,) = client.request("textDocument/codeLens", document)["result"]
    assert lens["command"]["title"].startswith("FULL")
    (place,) = client.request("textDocument/definition", document | {"position": {"line": 1, "character": 14}})[
        "result"
    ]
    assert place["range"] == {"start": {"line": 1, "character": 12}, "end": {"line": 1, "character": 13}}


def test_a_half_typed_second_definition_leaves_the_first_in_force(workspace, serve):
    view = "CREATE VIEW v AS SELECT k FROM t EXCEPT SELECT 1;\n"
    client = serve(workspace.write({"p/v.sql": view, "p/d.sql": dynamic("d", "SELECT k FROM v")}).folder / "p")
    client.type("v.sql", view)
    client.catch_up()
    client.type("v.sql", view + "CREATE OR REPLACE VIEW v AS SELECT (")
    (lens,) = client.request("textDocument/codeLens", {"textDocument": client.document("d.sql")})["result"]
    assert lens["command"]["title"].startswith("FULL")


@pytest.mark.parametrize(
    ("name", "text"),
    [("macros/m.sql", "{% macro f() %}k{% endmacro %}{% macro g( %}"), ("models/v.sql", "SELECT k FROM {{ ref('') }}")],
)
def test_half_typed_dbt_is_marked_once_and_only_in_its_own_file(workspace, serve, name, text):
    config = "{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='w') }}"
    files = {
        "dbt_project.yml": "name: p\n",
        "macros/m.sql": "{% macro f() %}k{% endmacro %}",
        "models/v.sql": "SELECT k FROM a.b.t",
        "models/d.sql": config + "SELECT {{ f() }} FROM {{ ref('v') }}",
        "models/e.sql": config + "SELECT {{ p.f() }} FROM {{ ref('v') }}",
    }
    client = serve(workspace.write({f"p/{path}": content for path, content in files.items()}).folder / "p")
    client.type(name, text)
    assert [file for file, _, severity, *_ in diagnostics_of_server(client).elements() if severity < 3] == [name]


@pytest.mark.parametrize("clearing", ["DROP SCHEMA db.s; CREATE SCHEMA db.s;", "CREATE OR REPLACE SCHEMA db.s;"])
def test_the_first_answer_in_a_large_project_follows_a_schema_that_is_made_again(workspace, serve, clearing):
    reader = dynamic("db.s.d", "SELECT k FROM db.s.o")
    files = {
        "V1__a.sql": "CREATE SCHEMA db.s; CREATE TABLE db.s.o (id INT);",
        "V2__b.sql": clearing,
        "V3__c.sql": "CREATE TABLE IF NOT EXISTS db.s.o (id INT, k INT);",
        "V4__padding.sql": "-- so that the edited file is answered first\n" * 5000,
        "V5__d.sql": reader,
    }
    client = serve(workspace.write({f"p/{path}": content for path, content in files.items()}).folder / "p")
    client.type("V5__d.sql", reader)
    client.catch_up()
    client.type("V5__d.sql", reader.replace("SELECT k", "SELECT k, nope"))
    assert ["NOPE" in it["message"] for it in client.first_diagnostics("V5__d.sql") if it["severity"] == 1] == [True]


def test_requests_before_initialize_are_refused_and_an_early_end_is_exit_1(workspace):
    done = workspace.run("lsp", input=a_request("shutdown", {}) + a_request("exit", {}), text=False)
    assert (done.returncode, json.loads(done.stdout.split(b"\r\n\r\n")[1])["error"]["code"]) == (1, -32002)


def test_neovim_shows_the_warning_and_applies_the_fix(tmp_path):
    shop = shutil.copytree(ROOT / "samples/shop", tmp_path / "shop")
    setup = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1]
    (tmp_path / "init.lua").write_text(setup)
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    environment = {**os.environ, **homes, "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-l", ROOT / "tests/editor/neovim.lua"]
    done = subprocess.run(command, cwd=shop, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "HAVING MAX(from_branch) = 1" in (shop / "staging/reachable_customers.sql").read_text()
    assert "set-difference" not in Workspace(shop).run("check").stdout
