import assert from "node:assert/strict";
import test from "node:test";
import protocol from "vscode-languageserver-protocol/node";
import { dynamic, editing } from "./editor.js";

const hover = async (editor, name, part) => (await editor.ask(protocol.HoverRequest, name, part))?.contents.value;

const FILES = {
  "a.sql": "CREATE TABLE orders (id INT NOT NULL, amount NUMBER(10, 2), at TIMESTAMP_LTZ);\n",
  "b.sql":
    "CREATE VIEW kept AS SELECT id, amount AS paid, at FROM orders;\n" +
    "CREATE VIEW odd AS SELECT id FROM orders EXCEPT SELECT id FROM outside;\n",
  "c.sql":
    dynamic("totals", "SELECT id, SUM(paid) AS total FROM kept WHERE at < CURRENT_TIMESTAMP() GROUP BY id") +
    dynamic("blocked", "SELECT id FROM odd") +
    dynamic("vague", "SELECT mystery(z) AS m, mine(z) AS n, RANDOM() AS r, dice() AS d FROM outside"),
  "d.sql":
    "CREATE STREAM changes ON TABLE orders;\nCREATE FUNCTION dice() RETURNS INT AS 'RANDOM()';\n" +
    "CREATE TASK tidy WAREHOUSE = wh SCHEDULE = '5 minutes' AS INSERT INTO log SELECT ABS(id) FROM changes;\n",
  "dtplan.toml": '[functions]\nmine = "select-only"\n',
};

test("each kind of name says what is known of it", (t) =>
  editing(t, FILES, async (editor) => {
    for (const [file, part, ...patterns] of [
      ["c.sql", "blocked", /`BLOCKED`: FULL/, /Why: EXCEPT/, /Lag: /, /Cost: .*credits/],
      ["c.sql", "odd", /View `ODD`/, /Passes on.*EXCEPT/, /`BLOCKED` is FULL/],
      ["c.sql", "kept", /no obstacle/],
      ["b.sql", "orders", /Table `ORDERS`/, /`ID`, `AMOUNT`, `AT`/],
      ["b.sql", "outside", /does not define/],
      ["d.sql", "changes", /On `ORDERS`/, /Consumed by: `TIDY`/],
      ["d.sql", "TASK |tidy", /every 5 min/],
      ["c.sql", "AS |total", /NUMBER\(22,2\), may be NULL/, /From: `KEPT.PAID`/, /Sources: `ORDERS.AMOUNT`/],
      ["b.sql", "SELECT |id", /NUMBER\(38,0\), never NULL/],
      ["c.sql", "(|z", /type not known/, /OUTSIDE.Z/],
      ["c.sql", "SUM", /`SUM`: incremental\*/],
      ["d.sql", "ABS", /`ABS`: incremental\*/],
      ["c.sql", "CURRENT_T", /incremental here/, /In the select list: needs a full refresh/],
      ["c.sql", "RANDOM", /full refresh|not allowed/],
      ["c.sql", "dice", /full refresh|not allowed/, /RANDOM/],
      ["c.sql", "mystery", /not known/],
      ["c.sql", "mine", /incremental here/, /In GROUP BY: needs a full refresh/],
    ]) {
      const text = await hover(editor, file, part);
      for (const pattern of patterns) assert.match(text, pattern);
    }
    assert.equal(await hover(editor, "c.sql", "GR|OUP"), undefined);
  }));

test("a function for which AUTO chooses FULL says so", (t) =>
  editing(t, { "a.sql": dynamic("d", "SELECT RANK() OVER (ORDER BY n) AS x, ABS(n) AS y FROM t") }, async (editor) => {
    assert.match(await hover(editor, "a.sql", "RANK"), /AUTO chooses FULL[^]*no PARTITION BY/);
    assert.doesNotMatch(await hover(editor, "a.sql", "ABS"), /FULL/);
  }));

const MARKED_UP = { "a.sql": '-- 😀\r\nCREATE TABLE /* 😀 */ "a`<b>[x](y)" (n INT);\r\n' };

test("a name stays text in Markdown", (t) =>
  editing(t, MARKED_UP, async (editor) => {
    const { contents, range } = await editor.ask(protocol.HoverRequest, "a.sql", "a`");
    assert.equal(contents.kind, "markdown");
    assert.doesNotMatch(contents.value, /<b>|[^\\]\[x/);
    assert.deepEqual(range, editor.range("a.sql", "a`<b>[x](y)"));
  }));

test("an editor without Markdown gets plain text", (t) =>
  editing(
    t,
    MARKED_UP,
    async (editor) => {
      const { contents } = await editor.ask(protocol.HoverRequest, "a.sql", "a`");
      assert.equal(contents.kind, "plaintext");
      assert.match(contents.value, /^Table `"a`<b>/);
    },
    { capabilities: {} },
  ));

test("a column keeps its type while the view above is half typed", (t) =>
  editing(t, FILES, async (editor) => {
    await editor.diagnosticsOf("c.sql");
    await editor.replace("b.sql", "at FROM orders", "at, FROM (");
    assert.match(await hover(editor, "c.sql", "paid"), /NUMBER\(10,2\)/);
  }));

test("a ref shows its model", (t) =>
  editing(t, "styles/dbt", async (editor) => {
    assert.match(await hover(editor, "models/daily_sales.sql", "paid_orders"), /Dynamic table `.*PAID_ORDERS`/);
  }));
