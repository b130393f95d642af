import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import protocol from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { dynamic, editing } from "./editor.js";

const Kind = protocol.CompletionItemKind;

const SHOP = {
  "raw.sql": `CREATE WAREHOUSE big_wh;
USE SCHEMA shop.raw;
CREATE TABLE orders (id INT, buyer INT, total NUMBER(10,2));
CREATE TABLE buyers (id INT, name VARCHAR(20));
CREATE TABLE "Odd Ones" ("Mixed Case" INT, "ORDER" INT);
CREATE STREAM new_orders ON TABLE orders;
CREATE FUNCTION net(x FLOAT) RETURNS FLOAT AS 'x * 0.8';
CREATE TASK nightly WAREHOUSE = wh SCHEDULE = '60 MINUTES' AS DELETE FROM buyers;
CREATE TABLE other.raw.rates (rate FLOAT);\n`,
  "core.sql": `USE SCHEMA shop.core;\n${dynamic("sales", "SELECT buyer, SUM(total) AS spent FROM raw.orders GROUP BY 1")}`,
  "new.sql": "",
};
const ORDERS = ["id", "buyer", "total"];
const BUYERS = ["id", "name"];

/** Types `text` as the whole file, and completes at its `|`. */
async function complete(editor, text, name = "new.sql") {
  await editor.change(name, [{ text: text.replace("|", "") }]);
  const position = editor.document(name).positionAt(text.indexOf("|"));
  return editor.ask(protocol.CompletionRequest, name, undefined, { position });
}

const labels = ({ items }, kind) => items.filter((item) => !kind || item.kind === kind).map(({ label }) => label);

async function offers(editor, kind, cases, { start = "USE SCHEMA shop.raw;\n", name } = {}) {
  for (const [text, expected] of cases)
    assert.deepEqual({ [text]: labels(await complete(editor, start + text, name), kind) }, { [text]: expected });
}

async function accepted(editor, text, label, name = "new.sql") {
  const item = (await complete(editor, text, name)).items.find((any) => any.label === label);
  assert.ok(item, `${text} offers no ${label}`);
  return TextDocument.applyEdits(editor.document(name), [item.textEdit]);
}

test("the columns in scope, in statements that do not parse", (t) =>
  editing(t, SHOP, (editor) =>
    offers(editor, Kind.Field, [
      ["select o.| from orders o", ORDERS],
      ["SELECT O.| FROM ORDERS O", ["ID", "BUYER", "TOTAL"]],
      ["select shop.raw.orders.t| from orders", ["total"]],
      ["select total, | from orders o join buyers b", ["o.id", "buyer", "total", "b.id", "name"]],
      ["select |from orders", ORDERS],
      ["select orders.|", ORDERS],
      ["select |", []],
      ["select * from orders where |", ORDERS],
      ["select id +, from orders where total > and | group by", ORDERS],
      ["select round(sum(| from orders", ORDERS],
      ["select case when | from orders", ORDERS],
      ["select rank() over (partition by | ) from orders", ORDERS],
      ["select extract(year from |) from orders", ORDERS],
      ["select * exclude (|) from orders", ORDERS],
      ["select 1 from orders o left join buyers b on b.| join nowhere", BUYERS],
      ["select 1 from orders join buyers using (|)", ["id"]],
      ["select 1 from (orders o join buyers b on o.|)", ORDERS],
      ["select f.v| from orders, lateral flatten(input => id) f", ["value"]],
      ["select 1 from orders, lateral flatten(input => |", ORDERS],
      ["with a as (select | from orders), b as (select", ORDERS],
      ["with a as (select id as k, 1 + as broken from orders where) select | from a", ["k", "broken"]],
      ["with a (x, y) as (select * from buyers), b as (select a.| from a", ["x", "y"]],
      ["with recursive r as (select 1 as n union all select | from r) select 1", ["n"]],
      ["select d.| from (select *, 1 as one from buyers) d", [...BUYERS, "one"]],
      ["select 1 from orders o where exists (select 1 from buyers where |", [...BUYERS, "o.id", "buyer", "total"]],
      ["select 1 from orders o, (select | from buyers)", BUYERS],
      ["select 1 from orders o, lateral (select o.|)", ORDERS],
      ["select id from orders union all select | from buyers", BUYERS],
      ["select buyer from orders union select id from buyers order by |", ["buyer"]],
      ["select 1 from buyers\nselect | from orders\nselect 2 from buyers", ORDERS],
      ['select | from "Odd Ones"', ['"Mixed Case"', '"ORDER"']],
      ['select | from (select 1 as "CURRENT_DATE", 2 as current_day)', ['"CURRENT_DATE"', "current_day"]],
      ["select '{{' as a, | from orders", ORDERS],
      ["-- {# old\nselect | from orders", ORDERS],
      ["select | from unknown_table", []],
      ["create dynamic table core.x target_lag = warehouse = wh as select | from sales", ["buyer", "spent"]],
    ]),
  ));

test("DML, and the bodies of tasks and procedures", (t) =>
  editing(t, SHOP, (editor) => {
    const merge = "merge into buyers b using orders o on b.id = o.buyer when";
    const procedure = "create procedure p() returns int language sql as";
    return offers(editor, Kind.Field, [
      ["insert into orders (id, |", ORDERS],
      ["insert into orders (id) select | from buyers", BUYERS],
      ["update buyers set | from orders", BUYERS],
      ["update buyers b set name = o.| from orders o", ORDERS],
      ["delete from buyers where |", BUYERS],
      ["merge into buyers b using (select | from orders) o", ORDERS],
      [`${merge} matched then update set |`, BUYERS],
      [`${merge} not matched then insert (|`, BUYERS],
      [`${merge} not matched then insert (id) values (|`, ORDERS],
      ["create task t warehouse = wh as insert into buyers select | from orders", ORDERS],
      ["create task t as begin delete from buyers; update orders set |; end;", ORDERS],
      [`${procedure} $$ begin if (true) then delete from orders where |; end if; end $$;`, ORDERS],
      [`${procedure} $$ begin let n := (select | from orders`, ORDERS],
      [`${procedure} 'begin select ''a'', o.| from orders o; end';`, ORDERS],
      ["create procedure p() returns int language python as $$ select | from orders $$", []],
    ]);
  }));

test("aliases where they may be read, and types", (t) =>
  editing(t, SHOP, async (editor) => {
    await offers(editor, Kind.Variable, [
      ["select id as a, |, id as z from orders o", ["a", "o"]],
      ["select id as a, id as z from orders o order by |", ["a", "z", "o"]],
      ["select id as a from orders o join buyers b on |", ["o", "b"]],
    ]);
    const { items } = await complete(editor, "with c as (select total from shop.raw.orders) select c.| from c");
    assert.equal(items[0].detail, "NUMBER(10,2), from c");
  }));

test("objects are spelt so that they resolve", (t) =>
  editing(t, SHOP, async (editor) => {
    await offers(editor, undefined, [
      ["select * from core.|", ["sales"]],
      ["select * from shop.|", ["core", "raw"]],
      ["select * from other.raw.|", ["rates"]],
      ["select * from ord|", ["orders", "new_orders"]],
      ["select * from orders join SAL|", ["CORE.SALES"]],
      ["select * from orders, rat|", ["other.raw.rates"]],
      ["select * from oth|", ["other"]],
      ["use schema core; select * from buy|", ["raw.buyers"]],
      ["create view core.v as select * from sal|", ["sales"]],
      ["create view core.v as select * from buy|", ["raw.buyers"]],
      ["with salt as (select 1), b as (select * from sal|), salsa as (select 1)", ["salt", "core.sales"]],
      ["insert into buy|", ["buyers"]],
      ["create stream s on table buy|", ["buyers"]],
      ["create task t after |", ["nightly"]],
      ["use warehouse |", ["big_wh", "wh"]],
      ["select date_tru|", ["date_trunc"]],
      ["select shop.raw.ne|", ["net"]],
    ]);
    assert.equal(
      await accepted(editor, 'from x; select * from shop.raw."Od|" o', '"Odd Ones"'),
      'from x; select * from shop.raw."Odd Ones" o',
    );
  }));

test("nothing in comments, strings, or where a new name goes", (t) =>
  editing(t, SHOP, (editor) =>
    offers(
      editor,
      undefined,
      [
        "select 1 -- from |\nfrom orders",
        "select /* | */ 1 from orders",
        "select /* open\n id, | from orders",
        "select 'a |' from orders",
        "select 1 from orders where id = 'open |",
        "select $$ select | from orders $$",
        "select id as | from orders",
        "select id:path.| from orders",
        "select 1.| from orders",
        "select * from orders |",
        "create dynamic table |",
        "create dynamic table d comment = 'a |'",
        "create dynamic table d target_lag = '1 hour'|",
        "{# select | from orders #}",
        "-- {{ config(|",
        "select 1 /* {{ config(|",
        "select '{{ config(|'",
      ].map((text) => [text, []]),
    ),
  ));

test("options and their values", (t) =>
  editing(t, SHOP, async (editor) => {
    await offers(editor, undefined, [
      ["CREATE DYNAMIC TABLE d REFRESH_MODE = |", ["AUTO", "INCREMENTAL", "ADAPTIVE", "CUSTOM_INCREMENTAL", "FULL"]],
      ["CREATE DYNAMIC TABLE d TARGET_LAG = D| AS SELECT 1", ["DOWNSTREAM", "'1 day'"]],
      ["CREATE DYNAMIC TABLE d WAREHOUSE = |", ["big_wh", "wh"]],
      ["create dynamic table d (a) init| as select 1", ["initialize", "initialization_warehouse"]],
      ["CREATE DYNAMIC TABLE d WARE| WAREHOUSE = wh", ["INITIALIZATION_WAREHOUSE"]],
      ["ALTER DYNAMIC TABLE core.sales SET INIT|", ["INITIALIZATION_WAREHOUSE"]],
      ["ALTER DYNAMIC TABLE core.sales |", []],
      ["CREATE TASK t OVERLAP_POLICY = NO|", ["NO_OVERLAP"]],
      ["CREATE STREAM s ON TABLE orders APP|", ["APPEND_ONLY"]],
      ["ALTER WAREHOUSE wh SET WAREHOUSE_SIZE = SM|", ["SMALL", "XSMALL"]],
    ]);
    const head = "CREATE DYNAMIC TABLE d TARGET_LAG =";
    assert.equal(await accepted(editor, `${head} '1 h|' AS`, "'1 hour'"), `${head} '1 hour' AS`);
  }));

test("dbt", (t) =>
  editing(
    t,
    {
      "dbt_project.yml": "name: shop\n",
      "models/sources.yml": "sources:\n  - name: app\n    tables:\n      - name: events\n      - name: users\n",
      "models/paid.sql": "select 1 as id, 'x' as label",
      "models/inlined.sql": "{{ config(materialized='ephemeral') }}\nselect id as k from {{ ref('paid') }}",
      "models/new.sql": "select * from {{ ref('inlined') }}",
    },
    async (editor) => {
      const name = "models/new.sql";
      const cases = [
        ["select * from {{ ref('|", ["'inlined'", "'paid'"]],
        ["select * from {{ ref(\"p|\n join {{ ref('paid') }}", ['"paid"']],
        ["select * from {{ source(|", ["'app'"]],
        ["select * from {{ source('app', '|') }}", ["'events'", "'users'"]],
        ["select * from pa|", ["{{ ref('paid') }}"]],
        ["{{ config(materialized='view') }}\nselect a.| from {{ ref('paid') }} a", ["id", "label"]],
        ["select e.| from {{ ref('inlined') }} e", ["k"]],
        ["select a.| from {% if x %}{{ ref('paid') }}{% else %}other{% endif %} a", ["id", "label"]],
        ["select 1 from {{ ref('paid') }} a {% if x %}, b {% else %} where a.|{% endif %}", ["id", "label"]],
        ["{{ config(\n  materialized='dynamic_table',\n  target_|", ["target_lag"]],
        ["{{ config(initialize='|') }}", ["'ON_CREATE'", "'ON_SCHEDULE'"]],
        ["{{ config(materialized='dyn|') }}", ["'dynamic_table'"]],
        ["{{ var('|') }}", []],
      ];
      await offers(editor, undefined, cases, { start: "", name });
      assert.equal(await accepted(editor, "from {{ ref('pa|') }}", "'paid'", name), "from {{ ref('paid') }}");
    },
  ));

test("a variable keeps its value, and is offered as it is written", (t) =>
  editing(
    t,
    { ...SHOP, "new.sql": "CREATE VIEW mine.s.v AS SELECT id FROM {{ db }}.raw.orders;" },
    async (editor) => {
      const cases = [
        ["select o.| from {{ db }}.raw.orders o", ORDERS],
        ["select 1 from {{ db }}.raw.orders join buy|", ["{{ db }}.raw.buyers"]],
      ];
      await offers(editor, undefined, cases, { start: "create view mine.s.v as " });
    },
    { options: ["--var", "db=shop"] },
  ));

test("CRLF and characters outside the BMP", (t) =>
  editing(t, SHOP, async (editor) => {
    const [before, after] = ["-- 😀\r\nselect '😀😀', o.", "\r\nfrom shop.raw.orders o\r\n"];
    assert.equal(await accepted(editor, `${before}to|t${after}`, "total"), `${before}total${after}`);
  }));

test("a half-typed upstream statement keeps its columns", (t) =>
  editing(t, SHOP, async (editor) => {
    await editor.replace("core.sql", "SUM(total)", "SUM(total +");
    await offers(editor, undefined, [["select s.| from core.sales s", ["buyer", "spent"]]]);
  }));

test("a long list is capped until enough is typed", (t) => {
  const many = Array.from({ length: 500 }, (_, i) => `CREATE TABLE t${i} (a INT);\n`).join("");
  return editing(t, { "many.sql": many, "new.sql": "" }, async (editor) => {
    const all = await complete(editor, "select * from |");
    assert.deepEqual([all.items.length, all.isIncomplete], [200, true]);
    const few = await complete(editor, "select * from t49|");
    assert.deepEqual([few.items.length, few.isIncomplete], [11, false]);
  });
});

for (const sample of ["shop", "cdc", "styles/dbt", "styles/dcm", "styles/flyway", "styles/snowsql", "styles/sqlmesh"]) {
  test(`text that is cut off anywhere gets an answer: ${sample}`, (t) =>
    editing(t, sample, async (editor) => {
      let seed = 19;
      const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
      const names = fs
        .readdirSync(editor.folder, { recursive: true })
        .filter((name) => name.endsWith(".sql"))
        .sort();
      let offered = 0;
      for (let round = 0; round < 40; round += 1) {
        const name = names[random(names.length)];
        const whole = fs.readFileSync(editor.path(name), "utf8").replaceAll("||", "+ ").replaceAll("|", " ");
        const at = random(whole.length);
        const text = `${whole.slice(0, at)}|${["", whole.slice(at), whole.slice(at + random(40))][random(3)]}`;
        const { items } = await complete(editor, text, name);
        for (const { textEdit } of items) {
          const [start, end] = [textEdit.range.start, textEdit.range.end];
          assert.ok(start.line === end.line && editor.document(name).offsetAt(start) <= at, text);
          assert.ok(at <= editor.document(name).offsetAt(end), text);
        }
        offered += items.length > 0 ? 1 : 0;
        await editor.close(name);
      }
      assert.ok(offered > 0);
    }));
}
