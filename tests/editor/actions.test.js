import assert from "node:assert/strict";
import { test } from "node:test";
import protocol from "vscode-languageserver-protocol/node";
import { dynamic, editing } from "./editor.js";

const VIEW = "staging/reachable_customers.sql";
const TABLE = "marts/customer_value.sql";
const SOURCES = "CREATE TABLE t (k INT, n INT);\nCREATE TABLE u (k INT, n INT);\n";
const BLOCKED = dynamic("d", "SELECT k FROM t\n  EXCEPT SELECT k FROM u");

const actions = (editor, name, part, context = {}) =>
  editor.ask(protocol.CodeActionRequest, name, undefined, {
    range: editor.range(name, part),
    context: { diagnostics: [], ...context },
  });
const lenses = async (editor, name) =>
  (await editor.ask(protocol.CodeLensRequest, name)).map(({ range, command }) => [range.start.line, command.title]);

test("a lens gives each definition's mode, cadence and cost", (t) =>
  editing(t, "shop", async (editor) => {
    assert.deepEqual(await lenses(editor, TABLE), [[0, "FULL, every 51 min, about 270 credits a month"]]);
    assert.deepEqual(await lenses(editor, VIEW), [[0, "Read by 1 dynamic table, 1 FULL"]]);
    assert.match((await lenses(editor, "marts/product_margins.sql"))[0][1], /, never refreshes$/);
    await editor.open(
      "task.sql",
      "\nCREATE TASK t WAREHOUSE = wh SCHEDULE = '30 MINUTE' AS DELETE FROM x;\nALTER TASK t RESUME;",
    );
    assert.match((await lenses(editor, "task.sql")).join(), /^1,Every 30 min, about [\d.]+ credits a month$/);
  }));

test("the fix comes first, then the later steps and a waiver", (t) =>
  editing(t, "shop", async (editor) => {
    const offered = await actions(editor, VIEW, "EXC|EPT");
    assert.deepEqual(
      offered.map(({ title, isPreferred }) => [title, isPreferred ?? false]),
      [
        ["In `REACHABLE_CUSTOMERS`, write the set operation as UNION ALL with GROUP BY and HAVING", true],
        ["In `CUSTOMER_VALUE`, set REFRESH_MODE = ADAPTIVE, after 1 other step", false],
        ["Allow set-difference here, with a reason", false],
      ],
    );
    assert.equal(offered[0].diagnostics[0].code, "set-difference");
    await editor.apply(offered[1].edit);
    assert.deepEqual(await editor.rulesOf(VIEW), []);
    assert.match((await lenses(editor, TABLE))[0][1], /^ADAPTIVE/);
  }));

test("a table's own file offers the steps that lie in other files", (t) =>
  editing(t, "shop", async (editor) => {
    for (const part of ["shop.marts.cus|tomer_value", "JOIN shop.staging.rea|chable"])
      assert.match((await actions(editor, TABLE, part)).map(({ title }) => title).join(), /REACHABLE_CUSTOMERS/);
    assert.deepEqual(await actions(editor, TABLE, "SELECT| c."), []);
    assert.deepEqual(await actions(editor, VIEW, "EXCEPT", { only: ["source.organizeImports"] }), []);
  }));

test("a step that may change a result says so, and is not preferred", (t) =>
  editing(t, "shop", async (editor) => {
    const [step] = await actions(editor, "staging/stg_shipments.sql", "CURRENT_TIMESTAMP");
    assert.match(step.title, /not safe: the clock is then read at each query/);
    assert.equal(step.isPreferred, false);
    await editor.apply(step.edit);
    assert.match((await lenses(editor, "core/deliveries.sql"))[0][1], /^ADAPTIVE/);
  }));

test("a client with no capabilities gets plain edits, of unsaved text with CRLF", (t) =>
  editing(
    t,
    { "t.sql": SOURCES },
    async (editor) => {
      await editor.open("d.sql", `-- 😀\n${BLOCKED}`.replaceAll("\n", "\r\n"));
      const waiver = (await actions(editor, "d.sql", "EXCEPT")).at(-1);
      assert.deepEqual(Object.keys(waiver.edit), ["changes"]);
      await editor.apply(waiver.edit);
      assert.match(editor.text("d.sql"), /FROM t\r\n {2}-- dtplan: allow set-difference: TODO say why\r\n {2}EXCEPT/);
      assert.deepEqual(await editor.rulesOf("d.sql"), []);
    },
    { capabilities: {} },
  ));

test("a waiver never goes inside a string", (t) =>
  editing(
    t,
    { "t.sql": SOURCES, "d.sql": dynamic("d", "SELECT 'a\nb' AS s, RANDOM() AS r FROM t") },
    async (editor) => {
      await editor.apply((await actions(editor, "d.sql", "RANDOM")).at(-1).edit);
      assert.match(editor.text("d.sql"), /^-- dtplan: allow random-function.*\nCREATE[^]*'a\nb'/);
    },
  ));

test("a migration that has run is never edited", (t) =>
  editing(t, { "V1__tables.sql": SOURCES + BLOCKED, "V2__more.sql": "CREATE TABLE w (k INT);" }, async (editor) => {
    const offered = await actions(editor, "V1__tables.sql", "EXCEPT");
    assert.ok(offered.length > 0);
    for (const { edit, disabled } of offered) assert.match(edit ?? disabled.reason, /new migration/);
  }));

test("a step in dbt adds its new model", (t) =>
  editing(
    t,
    {
      "dbt_project.yml": "name: p\n",
      "models/d.sql":
        "{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='wh') }}\n" +
        "SELECT k, DATEDIFF('day', at, CURRENT_DATE()) AS age FROM raw.t\n",
    },
    async (editor) => {
      const [step] = await actions(editor, "models/d.sql", "CURRENT_DATE");
      await editor.apply(step.edit);
      assert.deepEqual(await editor.rulesOf("models/d.sql"), []);
      assert.match((await lenses(editor, "models/d_base.sql"))[0][1], /^ADAPTIVE/);
    },
  ));
