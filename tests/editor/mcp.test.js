// The protocol's own client drives `dtplan mcp`.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, dynamic, project, write } from "./editor.js";

const SECRET = "HUNTER2HUNTER2";
const EXCEPT = "SELECT id FROM raw EXCEPT SELECT id FROM gone";
const CHAIN = {
  "raw.sql": "CREATE TABLE db.s.raw (id INT, amount INT);\nCREATE TABLE db.s.gone (id INT);\n",
  "views.sql": "USE SCHEMA db.s;\nCREATE VIEW kept AS SELECT id FROM raw;\nCREATE VIEW other AS SELECT 1 AS one;\n",
  "top.sql": dynamic("db.s.top", "SELECT id FROM kept"),
};

function contents(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.map((entry) => {
    const file = path.join(entry.parentPath, entry.name);
    return [file, fs.lstatSync(file).mtimeMs, entry.isFile() ? fs.readFileSync(file, "hex") : ""];
  });
}

/** `ask` gives a tool's answer, and `refused` its error. Each holds the server to leaving the folder as it was. */
async function connect(t, folder, { options = [], env = {} } = {}) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: BINARY, args: ["mcp", folder, ...options], env }));
  t.after(() => client.close());
  const call = async (name, args = {}, isError = undefined) => {
    const before = contents(folder);
    const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 });
    assert.deepEqual(contents(folder), before);
    const [{ text }] = result.content;
    if (isError !== undefined) assert.equal(result.isError, isError, text);
    assert.ok(Buffer.byteLength(text) <= (args.max_bytes ?? 4000));
    return text;
  };
  const ask = (name, args) => call(name, args, false);
  const tried = async (sql, file) => (await ask("check_sql", { sql, file })).replace(/\s+/g, " ");
  return { client, call, ask, tried, refused: (name, args) => call(name, args, true) };
}

const run = (folder, args, input = "") => spawnSync(BINARY, args, { cwd: folder, input, encoding: "utf8" });

test("every tool is read-only, and answers as its command does", async (t) => {
  const folder = project(t, "shop");
  const { client, ask } = await connect(t, folder);
  assert.deepEqual(await client.ping(), {});
  const { tools } = await client.listTools();
  assert.equal(tools.length, 7);
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && tool.inputSchema.properties.max_bytes));
  const [lag, lags] = ["tables.daily_sales.lag=1h", "tables.daily_sales.lag=1h,4h"];
  for (const [name, args, command] of [
    ["explain", { name: "customer_value" }, ["explain", "customer_value"]],
    ["explain", { name: "reachable_customers" }, ["explain", "reachable_customers"]],
    ["follow_column", { name: "daily_sales.revenue" }, ["lineage", "--focus", "daily_sales.revenue"]],
    ["price_what_if", { set: [lag] }, ["plan", "--set", lag]],
    ["price_what_if", { sweep: lags }, ["plan", "--sweep", lags]],
    ["steps_out_of_full", {}, ["unblock"]],
    ["steps_out_of_full", { table: "customer_value", verbose: true }, ["unblock", "--table", "customer_value", "-v"]],
  ]) {
    assert.equal(await ask(name, { ...args, max_bytes: 100_000 }), run(folder, command).stdout);
  }
  assert.match(await ask("check_project", { max_bytes: 100_000 }), /Coverage: [^]*warning\[set-difference\]/);
  assert.match(await ask("check_project", { path: "staging/reachable_customers.sql" }), /set-difference/);
  assert.doesNotMatch(await ask("check_project", { path: "marts/daily_sales.sql" }), /set-difference/);
  assert.match(await ask("list_tables", { name: "daily_s" }), /DAILY_SALES +INCREMENTAL .*marts\/daily_sales.sql:1/);
  const full = await ask("list_tables", { verdict: "FULL" });
  assert.match(full, /CUSTOMER_VALUE +FULL/);
  assert.doesNotMatch(full, /DAILY_SALES/);
});

test("a wrong call gets its cause and near names", async (t) => {
  const { client, refused } = await connect(t, project(t, "shop"));
  for (const [name, args, said] of [
    ["explain", { name: "daily_sale" }, /DAILY_SALES/],
    ["explain", { nam: "x" }, /did you mean name\?/],
    ["explain", {}, /`name` is missing/],
    ["explain", { name: 3 }, /must be a string/],
    ["explain", { name: "daily_sales", from_line: 9999 }, /but the answer has/],
    ["list_tables", { verdict: "SLOW" }, /one of INCREMENTAL/],
    ["list_tables", { from_line: 0 }, /at least 1/],
    ["price_what_if", {}, /give `set`/],
    ["steps_out_of_full", { table: "reachable_customers" }, /not a dynamic table/],
    ["check_sql", { sql: "-- nothing" }, /holds no statement/],
    ["check_sql", { sql: "", file: "nowhere/a.sql" }, /does not exist/],
  ]) {
    assert.match(await refused(name, args), said);
  }
  await assert.rejects(client.callTool({ name: "explian" }), /did you mean explain\?/);
});

test("a statement takes the place of its definition, and answers follow the disk", async (t) => {
  const folder = project(t, CHAIN);
  const { tried, ask, refused } = await connect(t, folder);
  for (const name of ["kept", "db.s.kept"]) {
    const broken = await tried(`CREATE VIEW ${name} AS ${EXCEPT}`);
    assert.match(broken, /^New: 0 errors, 1 warning\..*views.sql:2.*elsewhere - `TOP` is FULL.* \(was ADAPTIVE\)/);
    assert.doesNotMatch(broken, /duplicate/);
  }
  assert.match(await tried(dynamic("top", "SELECT id FROM raw")), /^New: 0 errors, 0 warnings.*`TOP` is ADAPTIVE/);
  assert.match(await tried("CREATE VIEW kept AS SELECT amount FROM raw;"), /^New: 1 error.*unknown-column/);
  assert.match(await tried("CREATE VIEW db.elsewhere.kept AS SELECT 1 AS x"), /^New: 0 errors.*new script/);
  assert.match(await tried("CREATE VIEW kept AS SELECT FROM WHERE"), /syntax-error/);
  const both = await tried(`CREATE VIEW kept AS ${EXCEPT};\r\n${dynamic("db.s.fresh", "SELECT id FROM kept")}`);
  assert.match(both, /In this text - `FRESH` is FULL.*elsewhere - `TOP` is FULL/);
  for (const [sql, file] of [["DROP VIEW db.s.kept"], ["", "views.sql"]]) {
    assert.match(
      await tried(sql, file),
      /1 object gone but still read.*KEPT` is dropped or no longer defined, but `TOP`/,
    );
  }
  for (const sql of ["DROP VIEW db.s.other", "DROP VIEW db.s.kept; CREATE VIEW db.s.kept AS SELECT id FROM raw"]) {
    assert.doesNotMatch(await tried(sql), /gone/);
  }
  assert.match(await tried("", "top.sql"), /TOP` is no longer/);
  assert.match(await tried(dynamic("db.s.more", "SELECT id FROM raw"), "more.sql"), /`MORE` is ADAPTIVE/);

  write(path.join(folder, "views.sql"), `CREATE VIEW db.s.kept AS ${EXCEPT};`);
  assert.match(await ask("list_tables"), /TOP +FULL/);
  assert.match(await tried("CREATE VIEW kept AS SELECT id FROM raw"), /Mended: 1.*`TOP` is ADAPTIVE \(was FULL/);
  write(path.join(folder, "twin.sql"), "CREATE VIEW db.t.kept AS SELECT 1 AS id;");
  assert.match(await refused("check_sql", { sql: "CREATE VIEW kept AS SELECT 1" }), /could be .* qualify/);
  spawnSync("git", ["init", "-q", folder]);
  write(path.join(folder, ".gitignore"), "scratch.sql\n");
  write(path.join(folder, "scratch.sql"), "");
  assert.match(await refused("check_sql", { sql: "SELECT 1", file: "scratch.sql" }), /would not be read/);
  write(path.join(folder, "dtplan.toml"), "[projcet]\nschema = 1\n");
  assert.match(await refused("list_tables"), /dtplan.toml:\d/);
});

for (const style of "scripts snowsql snowflake-cli get-ddl dcm flyway schemachange dbt sqlmesh snowddl terraform".split(
  " ",
)) {
  test(`a statement redefines a table of ${style}`, async (t) => {
    const { tried } = await connect(t, project(t, `styles/${style}`));
    const answer = await tried(dynamic("daily_sales", "SELECT * FROM paid_orders LIMIT 5"));
    assert.match(answer, /In this text - `DAILY_SALES` is FULL.* \(was /);
    assert.doesNotMatch(answer, /duplicate|no longer/);
  });
}

test("a bare query is tried as a dynamic table, and short names mean the project's objects", async (t) => {
  const slow = "CREATE DYNAMIC TABLE db.s.slow TARGET_LAG = '2 days' WAREHOUSE = wh REFRESH_MODE = FULL AS ";
  const folder = project(t, { ...CHAIN, "slow.sql": `${slow} SELECT id FROM raw;` });
  const { tried, refused } = await connect(t, folder);
  for (const sql of ["SELECT id FROM raw", "\uFEFF-- why\r\n(select id from s.raw); -- end", "SELECT id FROM top"])
    assert.match(await tried(sql), /^New: 0 errors, 0 warnings.*'2 days'.*`TRIED_QUERY` is (ADAPTIVE|INCREMENTAL),/);
  assert.match(await tried(EXCEPT), /`TRIED_QUERY` is FULL.*set-difference/);
  assert.match(await tried("SELECT id FROM slow"), /`slow` is assumed to be .* slow.sql:1.*`TRIED_QUERY` is FULL/);
  assert.match(await tried("SELECT nope FROM raw"), /^New: 1 error.*unknown-column/);
  assert.match(await tried("SELECT FROM WHERE"), /syntax-error/);
  assert.match(await tried(`SELECT id FROM raw; ${EXCEPT}`), /`TRIED_QUERY_2` is FULL/);
  for (const sql of ["WITH slow AS (SELECT id FROM db.s.raw) SELECT id FROM slow", "USE db.t; SELECT id FROM slow"])
    assert.doesNotMatch(await tried(sql), /is assumed to be the one|is FULL/);
  assert.doesNotMatch(await tried("CREATE VIEW db.s.v AS SELECT 1 AS a; SELECT * FROM db.s.v"), /TRIED_QUERY/);
  for (const sql of ["DROP SCHEMA db.s", "ALTER DYNAMIC TABLE top SUSPEND"])
    assert.match(await refused("check_sql", { sql }), /no migrations/);
  assert.match(await tried("DROP VIEW kept"), /1 object gone but still read/);
  assert.match(await tried("ALTER DYNAMIC TABLE top SET TARGET_LAG = '1 second'"), /^New: 1 error/);
  write(path.join(folder, "twin.sql"), "CREATE VIEW db.t.kept AS SELECT 1 AS id;");
  assert.match(await refused("check_sql", { sql: "SELECT id FROM kept" }), /could be .* qualify/);
  assert.match(await tried("SELECT id FROM s.kept"), /^New: 0 errors/);
});

test("in a subfolder, the server takes the project around it", async (t) => {
  for (const [sample, below] of [
    ["shop", "marts"],
    ["styles/dbt", "models"],
  ]) {
    const folder = project(t, sample);
    const [whole, part] = [await connect(t, folder), await connect(t, path.join(folder, below))];
    for (const tool of ["list_tables", "check_project"]) assert.equal(await part.ask(tool), await whole.ask(tool));
    assert.ok(part.client.getInstructions().endsWith(`${fs.realpathSync(folder)}.`));
  }
  const folder = project(t, {
    "snowflake.yml": "definition_version: 2\n",
    ".gitignore": "part/\n",
    "part/dtplan.toml": '[variables]\nname = "near"\n',
    "part/a.sql": dynamic("db.s.{{ name }}", "SELECT id FROM raw"),
  });
  spawnSync("git", ["init", "-q", folder]);
  assert.match(await (await connect(t, path.join(folder, "part"))).ask("list_tables"), /NEAR/);
});

test("the repository around the project decides what is ignored", async (t) => {
  const folder = project(t, {
    ".gitignore": "old.sql\n",
    "part/kept.sql": dynamic("db.s.kept", "SELECT id FROM raw"),
    "part/old.sql": dynamic("db.s.stale", "SELECT id FROM raw"),
  });
  spawnSync("git", ["init", "-q", folder]);
  const tables = await (await connect(t, path.join(folder, "part"))).ask("list_tables");
  assert.match(tables, /KEPT/);
  assert.doesNotMatch(tables, /STALE/);
});

test("a redefinition sees the statements that come with it", async (t) => {
  const { tried } = await connect(t, project(t, CHAIN));
  for (const sql of [
    `CREATE VIEW helper AS ${EXCEPT}; CREATE VIEW kept AS SELECT id FROM helper`,
    `CREATE VIEW kept AS SELECT id FROM helper; CREATE VIEW helper AS ${EXCEPT} -- last`,
    `CREATE VIEW db.s.h AS ${EXCEPT}; SET n = 'db.s.h'; CREATE VIEW kept AS SELECT id FROM IDENTIFIER($n);`,
    `CREATE VIEW other AS SELECT 1 AS one; CREATE VIEW h AS ${EXCEPT}; CREATE VIEW kept AS SELECT id FROM h`,
  ]) {
    assert.match(await tried(sql), /^New: 0 errors.*`TOP` is FULL/);
  }
  const kept = "CREATE VIEW kept AS SELECT id FROM raw;";
  assert.match(await tried(`${kept} ALTER DYNAMIC TABLE top SET TARGET_LAG = '1 second'`), /^New: 1 error.*new script/);
  assert.match(await tried(`${kept} CREATE SCHEMA db.x`), /^New: 0 errors.*new script/);
});

test("a bare query finds dbt's models without a profile", async (t) => {
  const files = {
    "dbt_project.yml": "name: p\n",
    "models/v.sql": "SELECT id FROM a.b.c EXCEPT SELECT 1",
    "models/o.sql": "{{ config(materialized='table', schema='marts') }} SELECT 1 AS id",
  };
  const { tried } = await connect(t, project(t, files));
  assert.match(await tried("SELECT id FROM v"), /`TRIED_QUERY` is FULL/);
  assert.match(await tried("SELECT nope FROM o"), /^New: 1 error.*unknown-column/);
});

test("a dbt model is tried as a file", async (t) => {
  const { tried, refused } = await connect(t, project(t, "styles/dbt"));
  const sql =
    "{{ config(materialized='dynamic_table', target_lag='1 hour', snowflake_warehouse='wh') }}\n" +
    "SELECT * FROM {{ ref('paid_orders') }} LIMIT 5";
  assert.match(await tried(sql, "models/few.sql"), /`FEW` is FULL.*row-limit/);
  assert.match(await refused("check_sql", { sql, file: "few.sql" }), /model-paths/);
  for (const text of [sql, sql.split("\n")[1]])
    assert.match(await refused("check_sql", { sql: text }), /give its path as `file`/);
  assert.match(await tried("SELECT * FROM paid_orders LIMIT 5"), /`TRIED_QUERY` is FULL.*row-limit/);
});

test("answers stay small on a large project, and the rest can be had", async (t) => {
  const query = (i) => (i % 2 ? "SELECT id FROM kept" : EXCEPT);
  const tables = Array.from({ length: 400 }, (_, i) => dynamic(`db.s.table_${i}`, query(i)));
  const { ask, tried } = await connect(t, project(t, { ...CHAIN, "many.sql": tables.join("") }));
  assert.match(await tried(`CREATE VIEW kept AS ${EXCEPT}`), /and 196 more/);
  assert.match(await ask("check_project", { verbose: true }), /Coverage[^]*from_line=\d+/);
  assert.match(await ask("follow_column", { name: "raw.id", verbose: true }), /from_line=\d+/);
  await ask("explain", { name: "kept" });
  await ask("price_what_if", { set: ["tables.*.lag=5m"] });
  await ask("steps_out_of_full", { table: "table_0" });

  let [joined, line, bytes] = ["", 1, 0];
  while (line) {
    const [, part, note] = (await ask("list_tables", { from_line: line })).match(/^([^]*)(\[Lines .*\])\n$/);
    joined += part;
    [line, bytes] = [/from_line=(\d+)/, /max_bytes=(\d+)/].map((pattern) => Number(note.match(pattern)?.[1]));
  }
  assert.equal(await ask("list_tables", { max_bytes: bytes }), joined);
  assert.equal(new Set(joined.match(/TABLE_\d+/g)).size, 400);
});

test("nothing outside the folder, and no secret in it, reaches an answer", async (t) => {
  const leak = dynamic(SECRET, EXCEPT);
  const outer = project(t, {
    "outside/leak.sql": leak,
    "outside/macros/m.sql": `{% macro leak() %}${SECRET}{% endmacro %}`,
    "outside/columns.csv": `TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME\nDB,S,RAW,${SECRET}\n`,
    "p/sql/a.sql": dynamic("a", "SELECT id FROM raw"),
    "p/sql/part.j2": dynamic("allowed", EXCEPT),
    "p/.env": leak,
    "p/key.pem": leak,
    "p/dbt/dbt_project.yml": "name: p\nprofile: p\n",
    "p/dbt/models/m.sql": "SELECT 1 AS id",
    "p/dbt/profiles.yml": `p: {outputs: {dev: {password: ${SECRET}, schema: s}}, target: dev}\n`,
    "p/tf/main.tf": 'variable "login" { sensitive = true }\n',
    "p/tf/terraform.tfvars": `login = "${SECRET}"\n`,
  });
  const folder = path.join(outer, "p");
  const link = (target, name) => fs.symlinkSync(path.join(outer, target), path.join(folder, name));
  link("outside/leak.sql", "link.sql");
  link("outside", "linked");
  link("outside/macros", "dbt/macros");
  link("p/.env", "alias.j2");
  const { call, ask, tried, refused } = await connect(t, folder, { env: { PLAIN: SECRET, TF_VAR_plain: SECRET } });
  const keepsQuiet = async (sql, file) =>
    assert.doesNotMatch(await call("check_sql", { sql, file, verbose: true, max_bytes: 100_000 }), /HUNTER2/i, sql);
  const named = (name, query = '"SELECT 1 AS a FROM x"') =>
    `resource "snowflake_dynamic_table" "t" {\n name = ${name}\n database = "d"\n schema = "s"\n warehouse = "w"\n` +
    ` target_lag { maximum_duration = "1 hour" }\n query = ${query}\n}\n`;
  const model = (alias) => `{{ config(materialized='dynamic_table', alias=${alias}) }} SELECT 1 AS a FROM x`;

  // Each way in works for what is allowed, so silence about the rest means something.
  assert.match(await tried("{% include 'sql/part.j2' %}", "new.sql"), /ALLOWED/);
  assert.match(await tried("!source sql/part.j2\n", "new.sql"), /ALLOWED/);
  assert.match(await tried(named('"t"', 'file("../sql/part.j2")'), "tf/new.tf"), /allowed/i);
  assert.match(await tried(model("env_var('PLAIN', 'allowed')"), "dbt/models/n.sql"), /ALLOWED/);

  const outside = ["../outside/leak.sql", path.join(outer, "outside/leak.sql"), "link.sql", "linked/leak.sql"];
  for (const name of [...outside, ".env", "alias.j2", "key.pem", "dbt/profiles.yml", "tf/terraform.tfvars"]) {
    await keepsQuiet(`{% include '${name}' %}`, "new.sql");
    await keepsQuiet(`{% set x %}{% include '${name}' %}{% endset %}{% include x %}`, "new.sql");
    await keepsQuiet(`{% import '${name}' as m %}{{ m }}`, "new.sql");
    await keepsQuiet(`!source ${name}\n`);
    await keepsQuiet(`EXECUTE IMMEDIATE FROM './${name}';`, "new.sql");
    await keepsQuiet(named('"t"', `file("${path.resolve(folder, name)}")`), "tf/new.tf");
    await keepsQuiet(named('"t"', `templatefile("../${name}", {})`), "tf/new.tf");
  }
  for (const value of ["env_var('PLAIN')", "target.password", "leak()"])
    await keepsQuiet(model(value), "dbt/models/n.sql");
  for (const value of ["{{ env_var('PLAIN') }}", "<% ctx.env.PLAIN %>"]) await keepsQuiet(dynamic(value, EXCEPT));
  for (const name of ["login", "plain"])
    await keepsQuiet(`variable "${name}" {}\n${named(`var.${name}`)}`, "tf/main.tf");

  for (const file of outside) {
    assert.match(await refused("check_sql", { sql: "", file }), /not a file inside/);
    assert.match(await refused("check_project", { path: file }), /not a file or folder inside/);
  }
  for (const file of [".env", "dbt/profiles.yml", "dtplan.toml"]) {
    assert.match(await refused("check_sql", { sql: "", file }), /cannot be tried/);
  }
  for (const key of ["project.columns", 'PROJECT."Columns" ']) {
    for (const file of ["../outside/columns.csv", "../outside/env=prod/columns.csv"]) {
      assert.match(await refused("price_what_if", { set: [`${key}=${file}`] }), /cannot name a file/);
      assert.match(await refused("price_what_if", { sweep: `${key}=${file},b` }), /cannot name a file/);
    }
  }
  const listed = await ask("list_tables");
  assert.match(listed, /^Skipped links that lead out of the project's folder: dbt\/macros and 2 other links/);
  assert.doesNotMatch(listed, /HUNTER2/);
});

test("settings and exports outside the folder count only when the user names them", async (t) => {
  const outer = project(t, {
    "columns.csv":
      "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,ORDINAL_POSITION,DATA_TYPE\nDB,S,RAW,FAR,1,TEXT\n",
    "dtplan.toml": '[variables]\nname = "far"\n',
    "p/.git/HEAD": "",
    "p/a.sql": dynamic("db.s.{{ name }}", "SELECT * FROM db.s.raw"),
  });
  const folder = path.join(outer, "p");
  const plain = await connect(t, folder);
  assert.match(await plain.refused("list_tables"), /dtplan.toml lies outside.*--config/);
  const configured = await connect(t, folder, { options: ["--config", path.join(outer, "dtplan.toml")] });
  assert.match(await configured.ask("list_tables"), /FAR/);
  write(path.join(folder, "dtplan.toml"), '[project]\ncolumns = "../columns.csv"\n');
  assert.match(await plain.refused("list_tables"), /columns.csv lies outside.*--columns/);
  const allowed = await connect(t, folder, {
    options: ["--columns", path.join(outer, "columns.csv"), "--var", "name=b"],
  });
  assert.match(await allowed.ask("follow_column", { name: "b.far" }), /RAW\.FAR/);
});

test("versions are negotiated, and a malformed message ends nothing", (t) => {
  const folder = project(t, CHAIN);
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const talk = (protocolVersion, ...lines) => {
    const done = run(folder, ["mcp"], [request(0, "initialize", { protocolVersion }), ...lines].join("\r\n") + "\n");
    assert.deepEqual([done.status, done.stderr], [0, ""]);
    return done.stdout.trim().split("\n").map(JSON.parse);
  };
  assert.equal(talk("2024-11-05")[0].result.protocolVersion, "2024-11-05");
  const batch = `[${request(1, "ping")},${request(undefined, "notifications/initialized")},${request(2, "ping")}]`;
  assert.deepEqual(
    talk("2025-03-26", batch)[1].map(({ id }) => id),
    [1, 2],
  );
  const [first, ...rest] = talk(
    "1999-01-01",
    "{not json",
    batch,
    "[".repeat(5000),
    request(3, "resources/list"),
    request(4, "tools/call", 7),
    request(undefined, "notifications/cancelled"),
    request(5, "ping"),
  );
  assert.equal(first.result.protocolVersion, "2025-11-25");
  assert.deepEqual(
    rest.map(({ id, error }) => `${id} ${error?.code}`),
    ["undefined -32700", "undefined -32600", "undefined -32700", "3 -32601", "4 -32602", "5 undefined"],
  );
  for (const [given, said] of [
    ["-", /carries the protocol/],
    ["top.sql", /not a folder/],
    ["no", /cannot read/],
  ]) {
    const done = run(folder, ["mcp", given]);
    assert.equal(done.status, 2);
    assert.match(done.stderr, said);
  }
});
