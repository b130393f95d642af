import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import protocol from "vscode-languageserver-protocol/node";
import { dynamic, editing, project, write } from "./editor.js";

const FILES = {
  "t.sql": "CREATE TABLE t (k INT, n INT);\nCREATE TABLE u (k INT, n INT);\n",
  "v.sql": "CREATE VIEW v AS\nSELECT k, n FROM t;\n",
  "d.sql": dynamic("d", "SELECT k, n FROM v"),
};
const EXCEPT = "FROM t EXCEPT SELECT k, n FROM u";

test("an edit of a view marks its line and the table that reads it, with the trail and the rule's page", (t) =>
  editing(t, FILES, async (editor) => {
    assert.deepEqual(await editor.rulesOf("d.sql"), []);
    await editor.replace("v.sql", "FROM t", EXCEPT);
    const [cause] = await editor.diagnosticsOf("v.sql");
    assert.equal(cause.code, "set-difference");
    assert.equal(cause.severity, protocol.DiagnosticSeverity.Warning);
    assert.deepEqual(cause.range, editor.range("v.sql", "EXCEPT"));
    assert.equal(editor.shown(cause.relatedInformation[0].location), "d.sql: v");
    assert.match(fs.readFileSync(fileURLToPath(cause.codeDescription.href), "utf8"), /^# EXCEPT/);

    const [pointer] = await editor.diagnosticsOf("d.sql");
    assert.equal(pointer.code, "set-difference");
    assert.equal(editor.shown(pointer.relatedInformation[0].location), "v.sql: EXCEPT");

    await editor.close("v.sql");
    assert.deepEqual([await editor.rulesOf("v.sql"), await editor.rulesOf("d.sql")], [[], []]);
  }));

test("a client with no capabilities is told unasked, also of other files", (t) =>
  editing(
    t,
    FILES,
    async (editor) => {
      await editor.replace("v.sql", "k, n", "k");
      await editor.until(() => editor.diagnostics.get(editor.uri("d.sql"))?.[0]?.code === "unknown-column");
      assert.deepEqual(editor.requests, []);
    },
    { capabilities: {} },
  ));

for (const [kind, text] of Object.entries({
  CRLF: dynamic("e", "SELECT k,\n  n, nope FROM t").replaceAll("\n", "\r\n"),
  CR: dynamic("e", "SELECT k,\n  n, nope FROM t").replaceAll("\n", "\r"),
  "characters outside the BMP": dynamic("e", "SELECT '😀' AS a,\n '😀é😀' AS b, nope, '😀' AS c FROM t"),
  "a byte-order mark": "\uFEFF" + dynamic("e", "SELECT nope FROM t").replace("\n", " "),
  "a template": `{% set extra = ['k', 'n'] %}\n${dynamic("e", "SELECT {% for c in extra %}{{ c }}, {% endfor %}nope FROM t")}`,
})) {
  test(`positions are right through ${kind}`, (t) =>
    editing(t, { ...FILES, "e.sql": text }, async (editor) => {
      await editor.open("e.sql");
      const ranges = async () => (await editor.diagnosticsOf("e.sql")).map(({ range }) => range);
      assert.deepEqual(await ranges(), [editor.range("e.sql", "nope")]);
      await editor.replace("e.sql", "nope", "'😀' AS z, wrong");
      assert.deepEqual(await ranges(), [editor.range("e.sql", "wrong")]);
    }));
}

test("a path with spaces and accents keeps the client's spelling", (t) =>
  editing(t, { ...FILES, "à b/e 100%.sql": dynamic("e", "SELECT nope FROM t") }, async (editor) => {
    assert.deepEqual(await editor.rulesOf("à b/e 100%.sql"), ["unknown-column"]);
  }));

test("a half-typed statement marks no other file, and its readers keep their lenses", (t) =>
  editing(t, "shop", async (editor) => {
    const lens = () => editor.ask(protocol.CodeLensRequest, "marts/daily_sales.sql");
    const before = await lens();
    const known = new Map(editor.diagnostics);
    await editor.replace("core/sales.sql", "FROM", ", FROM FROM");
    assert.deepEqual(await editor.rulesOf("core/sales.sql"), ["syntax-error"]);
    for (const [uri, diagnostics] of editor.diagnostics) {
      const old = (known.get(uri) ?? []).map(({ code }) => code);
      const fresh = diagnostics.filter(({ code }) => !old.includes(code));
      if (uri !== editor.uri("core/sales.sql")) assert.deepEqual(fresh, []);
    }
    assert.deepEqual(await lens(), before);
  }));

test("changes on disk are followed without a word from the client", (t) =>
  editing(t, FILES, async (editor) => {
    const rules = (name) => (editor.diagnostics.get(editor.uri(name)) ?? []).map(({ code }) => code).join();
    await editor.diagnosticsOf("d.sql");
    write(editor.path("new/e.sql"), dynamic("e", "SELECT k, CURRENT_TIMESTAMP() AS at FROM t"));
    await editor.until(() => rules("new/e.sql") === "clock-function");
    write(editor.path("dtplan.toml"), '[rules]\nclock-function = "off"\n');
    await editor.until(() => rules("new/e.sql") === "");
    write(editor.path("t.sql"), "CREATE TABLE t (k INT);");
    await editor.until(() => rules("v.sql") === "unknown-column");
    fs.rmSync(editor.path("t.sql"));
    await editor.until(() => rules("v.sql") === "");
    assert.equal(editor.requests[0][1].registrations[0].method, "workspace/didChangeWatchedFiles");
    assert.ok(editor.requests.some(([method]) => method === "workspace/codeLens/refresh"));
  }));

test("an open file counts as typed, whatever becomes of it on disk", (t) =>
  editing(t, FILES, async (editor) => {
    await editor.open("d.sql");
    write(editor.path("d.sql"), dynamic("d", "SELECT nope FROM v"));
    assert.deepEqual(await editor.rulesOf("d.sql"), []);
    await editor.close("d.sql");
    assert.deepEqual(await editor.rulesOf("d.sql"), ["unknown-column"]);
  }));

test("wrong settings get an error, and the last good ones go on applying", (t) =>
  editing(t, { ...FILES, "dtplan.toml": '[rules]\nset-difference = "error"\n' }, async (editor) => {
    await editor.diagnosticsOf("d.sql");
    write(editor.path("dtplan.toml"), "\n[rules\n");
    const [error] = await editor.diagnosticsOf("dtplan.toml");
    assert.equal(error.range.start.line, 1);
    await editor.replace("v.sql", "FROM t", EXCEPT);
    assert.equal((await editor.diagnosticsOf("v.sql"))[0].severity, protocol.DiagnosticSeverity.Error);
    assert.equal(editor.messages.length, 1);
    assert.match(editor.messages[0], /dtplan\.toml:2/);
    write(editor.path("dtplan.toml"), "");
    assert.deepEqual(await editor.diagnosticsOf("dtplan.toml"), []);
  }));

test("typing a name that the settings use marks the settings, and raises no message", (t) =>
  editing(t, { ...FILES, "dtplan.toml": "[tables.d]\nrows = 10\n" }, async (editor) => {
    await editor.diagnosticsOf("d.sql");
    await editor.replace("d.sql", "d TARGET_LAG", "other TARGET_LAG");
    await editor.replace("d.sql", "k, n", "nope");
    assert.deepEqual(await editor.rulesOf("d.sql"), ["unknown-column"]);
    assert.equal((await editor.diagnosticsOf("dtplan.toml")).length, 1);
    assert.deepEqual(editor.messages, []);
  }));

test("each workspace folder is a project of its own, for as long as it is open", (t) =>
  editing(t, FILES, async (editor) => {
    const other = project(t, { "t.sql": "CREATE TABLE t (z INT);", "v.sql": FILES["v.sql"] });
    const folders = [{ uri: pathToFileURL(other).href, name: "other" }];
    const change = (event) =>
      editor.connection.sendNotification(protocol.DidChangeWorkspaceFoldersNotification.type, { event });
    await change({ added: folders, removed: [] });
    assert.deepEqual(await editor.rulesOf(`${other}/v.sql`), ["unknown-column", "unknown-column"]);
    assert.deepEqual(await editor.rulesOf("v.sql"), []);
    await change({ added: [], removed: folders });
    assert.deepEqual(await editor.rulesOf(`${other}/v.sql`), []);
  }));

test("a file in no folder is checked as `check FILE` does, even before it is saved", (t) =>
  editing(
    t,
    { ...FILES, "dtplan.toml": "" },
    async (editor) => {
      await editor.open("new.sql", dynamic("e", "SELECT nope FROM v"));
      assert.deepEqual(await editor.rulesOf("new.sql"), ["unknown-column"]);
      await editor.close("new.sql");
      assert.deepEqual(await editor.rulesOf("new.sql"), []);
    },
    { folders: false },
  ));

test("the command line's variables reach the templates", (t) =>
  editing(
    t,
    { ...FILES, "e.sql": dynamic("e", "SELECT {{ column }} FROM t") },
    async (editor) => assert.deepEqual(await editor.rulesOf("e.sql"), ["unknown-column"]),
    { options: ["--stdio", "--var", "column=nope"] },
  ));
