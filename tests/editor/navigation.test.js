import assert from "node:assert/strict";
import test from "node:test";
import protocol from "vscode-languageserver-protocol/node";
import { dynamic, editing } from "./editor.js";

/** "file:line text" */
const place = (editor) => (location) =>
  editor
    .shown(location)
    .replace(": ", `:${location.range.start.line + 1} `)
    .trim();
const definition = async (editor, name, part) =>
  (await editor.ask(protocol.DefinitionRequest, name, part)).map(place(editor));
const references = async (editor, name, part, includeDeclaration = true) =>
  (await editor.ask(protocol.ReferencesRequest, name, part, { context: { includeDeclaration } })).map(place(editor));

const FILES = {
  "a.sql": "CREATE TABLE orders (\nid INT,\namount INT);\nCREATE TABLE other (id INT, amount INT);\n",
  "b.sql": "CREATE VIEW everything AS SELECT * FROM orders;\nGRANT SELECT ON VIEW everything TO ROLE r;\n",
  "c.sql": dynamic(
    "totals",
    "WITH big AS (SELECT e.id, e.amount\nFROM everything e)\nSELECT id, SUM(big.amount) AS total\nFROM big JOIN other USING (id) GROUP BY id",
  ),
  "d.sql":
    "CREATE STREAM changes ON TABLE orders;\n" +
    "CREATE TASK copy_it WAREHOUSE = wh SCHEDULE = '5 minutes' WHEN SYSTEM$STREAM_HAS_DATA('changes') AS\n" +
    "UPDATE other o SET amount = c.amount FROM changes c WHERE o.id = c.id;\n" +
    "CREATE TASK next_one WAREHOUSE = wh AFTER copy_it AS\nDELETE FROM other WHERE twice(amount) > 1;\n" +
    "CREATE FUNCTION twice(x INT) RETURNS INT AS 'x * 2';\n",
};

test("a definition is found for each kind of name", (t) =>
  editing(t, FILES, async (editor) => {
    for (const [file, part, expected] of [
      ["b.sql", "FROM |orders", ["a.sql:1 orders"]],
      ["b.sql", "ON VIEW |everything", ["b.sql:1 everything"]],
      ["c.sql", "FROM |big", ["c.sql:2 big"]],
      ["c.sql", "|e.id", ["c.sql:3 e"]],
      ["c.sql", "e.|amount", ["a.sql:3 amount"]],
      ["c.sql", "big.|amount", ["c.sql:2 amount"]],
      ["c.sql", "USING (|id", ["c.sql:2 id", "a.sql:4 id"]],
      ["d.sql", "SET |amount", ["a.sql:4 amount"]],
      ["d.sql", "c.|amount", ["a.sql:3 amount"]],
      ["d.sql", "WHERE |o.id", ["d.sql:3 o"]],
      ["d.sql", "('|changes", ["d.sql:1 changes"]],
      ["d.sql", "AFTER |copy_it", ["d.sql:2 copy_it"]],
      ["d.sql", "|twice(amount", ["d.sql:6 twice"]],
      ["c.sql", "|SUM", []],
      ["c.sql", "GR|OUP", []],
    ])
      assert.deepEqual(await definition(editor, file, part), expected, part);
  }));

test("references leave out namesakes, and the declaration when asked", (t) =>
  editing(t, FILES, async (editor) => {
    const uses = ["c.sql:2 amount", "c.sql:4 amount", "d.sql:3 amount"];
    assert.deepEqual(await references(editor, "a.sql", "amount"), ["a.sql:3 amount", ...uses]);
    assert.deepEqual(await references(editor, "c.sql", "big.|amount", false), uses);
    assert.deepEqual(await references(editor, "a.sql", "orders", false), ["b.sql:1 orders", "d.sql:1 orders"]);
    assert.deepEqual(await references(editor, "b.sql", "everything", false), [
      "b.sql:2 everything",
      "c.sql:3 everything",
    ]);
    assert.deepEqual(await references(editor, "c.sql", "big", false), ["c.sql:4 big", "c.sql:5 big"]);
    assert.deepEqual(await references(editor, "d.sql", "FUNCTION |twice", false), ["d.sql:5 twice"]);
    assert.equal((await editor.ask(protocol.DocumentHighlightRequest, "c.sql", "e.|amount")).length, 2);
  }));

test("a union's column is its first branch's, and a recursive CTE reads itself", (t) =>
  editing(
    t,
    { "a.sql": "CREATE VIEW v AS WITH r AS (SELECT 1 AS n\nUNION ALL SELECT 2 AS n FROM r)\nSELECT n FROM r;" },
    async (editor) => {
      assert.deepEqual(await definition(editor, "a.sql", "SELECT |n"), ["a.sql:1 n"]);
      assert.deepEqual(await references(editor, "a.sql", "WITH |r"), ["a.sql:1 r", "a.sql:2 r", "a.sql:3 r"]);
    },
  ));

test("a script's own query has definitions too", (t) =>
  editing(t, { ...FILES, "e.sql": "SELECT 1;\nSELECT total FROM totals" }, async (editor) => {
    assert.deepEqual(await definition(editor, "e.sql", "total"), ["c.sql:4 total"]);
    assert.deepEqual(await references(editor, "c.sql", "AS |total", false), ["e.sql:2 total"]);
  }));

test("places are right through CRLF, wide characters and placeholders", (t) =>
  editing(
    t,
    {
      "a.sql": "-- 😀\r\n/* 😀😀 */ CREATE TABLE {{ db }}.s.t (/* 𝒳 */ n INT);\r\n",
      "b.sql": "CREATE VIEW {{ db }}.s.v AS\r\nSELECT '😀' AS face, n FROM {{ db }}.s.t;\r\n",
    },
    async (editor) => {
      assert.deepEqual(await definition(editor, "b.sql", ", |n"), ["a.sql:2 n"]);
      assert.deepEqual(await references(editor, "a.sql", "s.|t"), ["a.sql:2 t", "b.sql:2 t"]);
    },
  ));

test("dbt's ref and source lead to their files", (t) =>
  editing(t, "styles/dbt", async (editor) => {
    await editor.open(
      "models/passing.sql",
      "{{ config(materialized='ephemeral') }}\nSELECT amount AS paid FROM {{ ref('paid_orders') }}",
    );
    await editor.open("models/top.sql", "SELECT paid FROM {{ ref('passing') }}");
    assert.deepEqual(await definition(editor, "models/daily_sales.sql", "|ref("), ["models/paid_orders.sql:1"]);
    assert.deepEqual(await definition(editor, "models/top.sql", "passing"), ["models/passing.sql:1"]);
    assert.deepEqual(await definition(editor, "models/top.sql", "paid"), ["models/passing.sql:2 paid"]);
    assert.deepEqual(await definition(editor, "models/passing.sql", "paid_orders"), ["models/paid_orders.sql:1"]);
    assert.deepEqual(await definition(editor, "models/paid_orders.sql", "source("), ["models/properties.yml:4 orders"]);
    assert.deepEqual(await references(editor, "models/passing.sql", "AS |paid", false), ["models/top.sql:1 paid"]);
  }));

for (const [style, file, target] of [
  ["sqlmesh", "models/daily_sales.sql", "models/paid_orders.sql"],
  ["snowddl", "shop/marts/dynamic_table/daily_sales.yaml", "shop/marts/dynamic_table/paid_orders.yaml"],
  ["terraform", "main.tf", "main.tf"],
  ["flyway", "sql/V1.2__daily_sales.sql", "sql/V1.1__paid_orders.sql"],
  ["dcm", "sources/definitions/marts.sql", "sources/definitions/marts.sql"],
]) {
  test(`a column leads to the table above in ${style}`, (t) =>
    editing(t, `styles/${style}`, async (editor) => {
      const [found] = await definition(editor, file, "SUM(|amount");
      assert.equal(found.replace(/:\d+/, ""), `${target} amount`);
    }));
}

test("the readers of a half-typed statement keep their definitions", (t) =>
  editing(t, FILES, async (editor) => {
    await editor.diagnosticsOf("c.sql");
    await editor.replace("b.sql", "* FROM orders", "*, FROM WHERE (");
    assert.deepEqual(await definition(editor, "c.sql", "e.|amount"), ["a.sql:3 amount"]);
  }));
