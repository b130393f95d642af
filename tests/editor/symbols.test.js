import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import protocol from "vscode-languageserver-protocol/node";
import { dynamic, editing } from "./editor.js";

const FILES = {
  "a.sql": [
    "/* 😀 */ CREATE TABLE raw.orders (id INT, total FLOAT);",
    dynamic("core.sales", "WITH paid AS (SELECT '😀' AS face, id FROM raw.orders) SELECT p.id, 1 AS one FROM paid p"),
    "CREATE STREAM raw.new_orders ON TABLE raw.orders;",
    "CREATE TASK tidy WAREHOUSE = wh SCHEDULE = '5 MINUTES' AS DELETE FROM raw.orders;",
    "CREATE FUNCTION net(x FLOAT) RETURNS FLOAT AS 'x';",
  ].join("\r\n"),
};

const tree = (symbols) => symbols.map(({ name, children }) => (children.length ? [name, tree(children)] : name));
const search = (editor, query) => editor.connection.sendRequest(protocol.WorkspaceSymbolRequest.type, { query });

function assertNested(document, symbols, parent) {
  const offsets = ({ start, end }) => [document.offsetAt(start), document.offsetAt(end)];
  const holds = (outer, inner) => offsets(outer)[0] <= offsets(inner)[0] && offsets(inner)[1] <= offsets(outer)[1];
  for (const { name, range, selectionRange, children } of symbols) {
    assert.ok(name.trim() && holds(range, selectionRange) && holds(parent ?? range, range), name);
    assertNested(document, children, range);
  }
}

test("each definition has its CTEs and columns", (t) =>
  editing(t, FILES, async (editor) => {
    const symbols = await editor.ask(protocol.DocumentSymbolRequest, "a.sql");
    assert.deepEqual(tree(symbols), [
      ["raw.orders", ["id", "total"]],
      ["core.sales", [["paid", ["face", "id"]], "id", "one"]],
      "raw.new_orders",
      "tidy",
      "net",
    ]);
    assert.equal(symbols[0].children[1].detail, "FLOAT");
    assert.deepEqual(symbols[0].selectionRange, editor.range("a.sql", "raw.orders"));
    assert.deepEqual(symbols[1].children[0].children[0].range, editor.range("a.sql", "'😀' AS face"));

    await editor.replace("a.sql", "1 AS one", "(1 +");
    const names = (await editor.ask(protocol.DocumentSymbolRequest, "a.sql")).map(({ name }) => name);
    assert.deepEqual(names, ["raw.orders", "core.sales", "raw.new_orders", "tidy", "net"]);
  }));

test("a client that shows no tree gets a list", (t) =>
  editing(
    t,
    FILES,
    async (editor) => {
      const symbols = await editor.ask(protocol.DocumentSymbolRequest, "a.sql");
      const face = symbols.find(({ name }) => name === "face");
      assert.deepEqual([face.containerName, editor.shown(face.location)], ["paid", "a.sql: '😀' AS face"]);
    },
    { capabilities: {} },
  ));

test("the workspace's symbols", (t) =>
  editing(t, FILES, async (editor) => {
    const found = async (query) => (await search(editor, query)).map(({ location }) => editor.shown(location).slice(7));
    assert.equal((await found("")).length, 5);
    assert.deepEqual(await found("ORDERS"), ["raw.orders", "raw.new_orders"]);
    assert.deepEqual(await found("pai"), ["paid"]);
    assert.deepEqual(await found("orders.tot"), ["total"]);
    assert.deepEqual(await found("nothing"), []);
  }));

test("a search is capped, and the whole name comes first", (t) => {
  const many = Array.from({ length: 300 }, (_, i) => `CREATE TABLE t${i} (a INT);\n`).join("");
  return editing(t, { "a.sql": `${many}CREATE TABLE t (a INT);` }, async (editor) => {
    const symbols = await search(editor, "t");
    assert.deepEqual([symbols.length, symbols[0].name], [200, "t"]);
  });
});

test("dbt models go by their own names", (t) =>
  editing(
    t,
    {
      "dbt_project.yml": "name: shop\n",
      "macros/m.sql": "{% macro more() %}2 as two{% endmacro %}",
      "models/inlined.sql": "{{ config(materialized='ephemeral') }}\nselect 1 as id",
      "models/wide.sql":
        "{{ config(alias='w') }}\nwith c as (select id from {{ ref('inlined') }})\nselect id, {{ more() }} from c",
    },
    async (editor) => {
      const symbols = await editor.ask(protocol.DocumentSymbolRequest, "models/wide.sql");
      assert.deepEqual(tree(symbols)[0][1].slice(0, 2), [["c", ["id"]], "id"]);
      assertNested(editor.document("models/wide.sql"), symbols);
      assert.deepEqual(
        (await search(editor, "")).map(({ name }) => name),
        ["wide", "inlined"],
      );
    },
  ));

test("ranges nest in every project style", (t) =>
  editing(t, "styles", async (editor) => {
    const names = fs.readdirSync(editor.folder, { recursive: true }).filter((name) => /\.(sql|tf|yaml)$/.test(name));
    let count = 0;
    for (const name of names) {
      const symbols = (await editor.ask(protocol.DocumentSymbolRequest, name)) ?? [];
      assertNested(editor.document(name), symbols);
      count += symbols.length;
    }
    assert.ok(count >= 30, `${count}`);
  }));
