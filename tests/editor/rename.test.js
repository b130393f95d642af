import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import protocol from "vscode-languageserver-protocol/node";
import { BINARY, dynamic, editing, write } from "./editor.js";

const rename = (editor, name, part, newName) => editor.ask(protocol.RenameRequest, name, part, { newName });

/** In the files, `«x»` is what must become `fresh`, and the cursor is on the first of them. */
function renames(title, marked) {
  const each = (change) => Object.fromEntries(Object.entries(marked).map(([name, text]) => [name, change(text)]));
  test(title, (t) =>
    editing(
      t,
      each((text) => text.replace(/[«»]/g, "")),
      async (editor) => {
        const [name, text] = Object.entries(marked).find(([, one]) => one.includes("«"));
        await editor.apply(await rename(editor, name, `${text.split("«")[0]}|`, "fresh"));
        const expected = each((one) => one.replace(/«(.*?)»/g, (_, old) => (/[a-z]/.test(old) ? "fresh" : "FRESH")));
        for (const file of Object.keys(marked)) assert.equal(editor.text(file), expected[file]);
      },
    ),
  );
}

renames("a column is renamed in all that pass it on, and nowhere else", {
  "a.sql":
    "/* 😀 */ CREATE TABLE t («n» INT COMMENT 'the n', j VARIANT, PRIMARY KEY («n»)) CLUSTER BY («n»);\r\n" +
    "CREATE TABLE u (n INT); -- n\r\nINSERT INTO t («n») VALUES (1);\r\nCREATE STREAM s ON TABLE t;\r\n",
  "b.sql": 'CREATE VIEW v AS SELECT * FROM t;\nCREATE VIEW w AS SELECT "«N»" AS n, j:n AS m FROM v;\n',
  "c.sql":
    dynamic("d", "WITH c AS (SELECT '😀' AS f, v.«n» FROM v) SELECT «n» FROM c UNION ALL SELECT n FROM u") +
    dynamic("e", "SELECT d.«n» + w.n AS x FROM d, w") +
    "CREATE VIEW less AS SELECT * EXCLUDE («n») FROM t;\n" +
    "CREATE TASK k WAREHOUSE = wh SCHEDULE = '5 minutes' AS MERGE INTO u USING s ON u.n = s.«n»\n" +
    "WHEN NOT MATCHED THEN INSERT (n) VALUES (s.«n»);\n",
});

renames("a table is renamed in grants, streams, bodies and settings", {
  "a.sql": "CREATE TABLE {{ db }}.raw.«t» (n INT);\nCREATE TABLE {{ db }}.other.t (n INT);\n",
  "b.sql":
    "USE SCHEMA {{ db }}.raw;\nGRANT SELECT ON TABLE «t» TO ROLE r;\nALTER TABLE «t» SET CHANGE_TRACKING = TRUE;\n" +
    "CREATE STREAM s ON TABLE «t»;\nSELECT * FROM «t»;\n" +
    "CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS $$ BEGIN TRUNCATE TABLE «t»; RETURN 1; END $$;\n" +
    dynamic("d", "SELECT «t».n FROM «t» JOIN other.t x ON x.n = «t».n"),
  "dtplan.toml": '[sources."RAW.«T»"]\nrows = 10\n[sources."OTHER.T"]\nrows = 5\n',
});

renames("a column is renamed in a script's own queries, and in IDENTIFIER", {
  "a.sql":
    "CREATE TABLE s.t («m» INT);\nCREATE TABLE r.t (m INT);\nCREATE VIEW v AS SELECT IDENTIFIER('«m»') AS z FROM s.t;",
  "b.sql": "USE SCHEMA s;;\nSELECT «m» FROM t;\nUSE SCHEMA r;\nWITH c AS (SELECT m FROM t) SELECT m FROM c",
});

renames("a column is renamed in policies, comments and pipes", {
  "a.sql": "CREATE TABLE d.s.t («m» INT, n INT);\nCREATE TABLE d.s.u (m INT);",
  "b.sql":
    "USE SCHEMA d.s;\nALTER TABLE t MODIFY COLUMN «m» SET MASKING POLICY g.p USING («m», n);\n" +
    "ALTER TABLE t ADD ROW ACCESS POLICY r ON («m»);\nALTER TABLE u ALTER COLUMN m SET NOT NULL;\n" +
    "COMMENT ON COLUMN s.t.«m» IS 'the m';\nCOMMENT ON COLUMN u.m IS 'the m';\n" +
    "CREATE PIPE p AS COPY INTO d.s.t («m») FROM (SELECT $1:m FROM @files/m/);",
});

renames("a table is renamed in the strings that name it, and not in messages", {
  "a.sql": "CREATE TABLE d.s.«t» (m INT);\nCREATE TABLE d.r.t (m INT);",
  "b.sql":
    "USE SCHEMA d.s;\nCOMMENT ON COLUMN «t».m IS 't';\nCOPY INTO «t» FROM @files/t/;\n" +
    "SELECT GET_DDL('TABLE', '«t»'), GET_DDL('TABLE', 'r.t');\nSELECT 't is loaded' AS status, 't', m FROM «t»;\n" +
    "SELECT * FROM TABLE(information_schema.dynamic_table_refresh_history(NAME => 'd.s.«t»'));\n" +
    "CREATE PROCEDURE p() RETURNS INT LANGUAGE PYTHON AS $$\r\n  # t isn't read\r\n$$;",
  "run.js": "// t",
});

renames("a routine's own names and comments stay", {
  "a.sql": "CREATE TABLE t («m» INT);",
  "b.sql":
    "CREATE PROCEDURE p(m INT) RETURNS TABLE (m INT) AS $$ BEGIN /* m */ UPDATE t SET «m» = :m; -- sets m\n" +
    "SYSTEM$LOG_INFO('m was set'); END $$;",
});

renames("a CTE is renamed in its own statement", {
  "a.sql": "CREATE VIEW v AS WITH «c» AS (SELECT 1 AS n) SELECT «c».* FROM «c»;\nCREATE VIEW w AS SELECT * FROM c;",
});

renames("an alias is renamed in its own scope", {
  "a.sql": "CREATE VIEW v AS SELECT «o».a, (SELECT MAX(o.b) FROM y o) AS m FROM x «o» WHERE «o».a > 0;",
});

renames("a dbt column is renamed in YAML too", {
  "dbt_project.yml": "name: p\n",
  "models/a.sql": "SELECT 1 AS «n»",
  "models/b.sql": "SELECT «n» FROM {{ ref('a') }}",
  "models/c.sql": "SELECT 2 AS n",
  "models/s.yml":
    "models:\n  - name: b\n    columns:\n      - name: «n»\n        description: the n\n" +
    "  - name: c\n    columns:\n      - name: n\n        tests:\n" +
    "          - relationships: { to: ref('b'), field: «n» }\n" +
    "          - relationships: { arguments: { to: ref('c'), field: n } }\n",
});

renames("an ephemeral model's column is renamed in YAML too", {
  "dbt_project.yml": "name: p\n",
  "models/a.sql": "{{ config(materialized='ephemeral') }} SELECT 1 AS «n»",
  "models/b.sql": "SELECT a.«n» + c.n AS x FROM {{ ref('a') }} a, {{ ref('c') }} c",
  "models/c.sql": "{{ config(materialized='ephemeral') }} SELECT 2 AS n",
  "models/s.yml": "models:\n  - name: a\n    columns:\n      - name: «n»\n  - name: c\n    columns:\n      - name: n\n",
});

renames("a dbt column is renamed although other models' names stand nearby", {
  "dbt_project.yml": "name: p\n",
  "models/a.sql": "SELECT n * 100 AS «n» FROM raw.pay",
  "models/other.sql": "SELECT 1 AS k",
  "models/forecast.py": "def model(dbt, session): return dbt.ref('other')",
  "models/b.sql":
    "{{ config(materialized='incremental', tags=['other']) }} {# see if other has it #}\n" +
    "SELECT «n» FROM {{ ref('a') }} {% if is_incremental() %} WHERE 1 = 1 {% endif %}",
});

for (const materialized of ["view", "ephemeral"]) {
  const files = {
    "dbt_project.yml": "name: p\n",
    "models/old.sql": `{{ config(materialized='${materialized}') }} SELECT 1 AS n`,
    "models/b.sql": "SELECT n FROM {{ ref('old') }}",
    "models/s.yml": "models:\n  - name: old\n",
    "tests/t.sql": 'SELECT * FROM {{ ref("old") }}',
  };
  test(`a dbt model that is ${materialized} gets a new file name`, (t) =>
    editing(t, files, async (editor) => {
      await editor.apply(await rename(editor, "models/b.sql", "old", "fresh"));
      assert.deepEqual(fs.readdirSync(editor.path("models")), ["b.sql", "fresh.sql", "s.yml"]);
      for (const name of ["models/b.sql", "models/s.yml", "tests/t.sql"])
        assert.equal(editor.text(name), files[name].replace("old", "fresh"));
    }));
}

const BASE = "CREATE TABLE t (n INT, m INT);\nCREATE TABLE u (n INT, k INT);\n";
const STAGING = { "a.sql": BASE + dynamic("stg_a", "SELECT n FROM t") + dynamic("front", "SELECT n FROM t") };
const view = (query) => ({ "b.sql": `CREATE VIEW v AS ${query};` });
for (const [reason, part, files, newName = "fresh"] of [
  [/USING.*b\.sql:1/, "n INT", view("SELECT m FROM t JOIN u USING (n)")],
  [/NATURAL/, "m INT", view("SELECT k FROM t NATURAL JOIN u")],
  [/BY NAME/, "m INT", view("SELECT * FROM t UNION ALL BY NAME SELECT * FROM u")],
  [/key of this object/, "m INT", view("SELECT OBJECT_CONSTRUCT(*) AS o FROM t")],
  [/ILIKE/, "m INT", view("SELECT * ILIKE 'm%' FROM t")],
  [/ILIKE/, "m INT", view("SELECT HASH(* ILIKE 'm%') AS h FROM t")],
  [/key of this object/, "m INT", view("SELECT (SELECT OBJECT_CONSTRUCT(t.*)) AS o FROM t")],
  [/other branch/, "n INT", view("SELECT n FROM {% if env == 'prod' %}u{% else %}t{% endif %}")],
  [/other branch/, "n INT", view("SELECT n FROM {% if env == 'prod' %}t{% else %}u{% endif %}")],
  [/only one of the two names/, "stg_a", { ...STAGING, "dtplan.toml": '[tables."STG_*"]\nrows = 5\n' }],
  [/only one of the two names/, "front", { ...STAGING, "dtplan.toml": '[tables."STG_*"]\nrows = 5\n' }, "stg_b"],
  [/UNPIVOT/, "m INT", view("SELECT * FROM t UNPIVOT (x FOR y IN (m))")],
  [/mean something else.*b\.sql/, "m INT", view("SELECT m FROM t, u"), "k"],
  [/mean something else/, "m INT", view("SELECT n AS z, z + 1 AS y FROM t"), "z"],
  [/also has a column `N`/, "m INT", {}, "n"],
  [/is taken/, "t (", {}, "u"],
  [/reserved/, "m INT", {}, "select"],
  [/letters, digits/, "m INT", {}, "a b"],
  [/cannot tell for sure/, "m INT", view("SELECT m FROM (SELECT 1 AS z FROM t), x, y")],
  [/not understood|does not follow/, "m INT", view("SELECT m, FROM t WHERE (")],
  [/not understood/, "m INT", view("SELECT * FROM t WHERE (")],
  [/does not follow.*b\.sql/, "t (", view("SELECT * FROM t WHERE (")],
  [/template/, "m INT", { "b.sql": "{% set c = 'm' %} CREATE VIEW v AS SELECT {{ c }} FROM t;" }],
  [/other branch/, "m INT", { "b.sql": "{% if false %} CREATE VIEW v AS SELECT m FROM t; {% endif %}" }],
  [/does not follow/, "m INT", { "b.sql": "EXECUTE IMMEDIATE 'UPDATE ' || $x || ' SET m = 1';" }],
  [/does not follow/, "m INT", { "b.sql": "ALTER TABLE t RENAME COLUMN m TO z;" }],
  [
    /a macro names it/,
    "m INT",
    { "b.sql": "{% macro c() %}m{% endmacro %} CREATE VIEW v AS SELECT {{ c() }} FROM t;" },
  ],
  [/swapped/, "m INT", { "b.sql": "CREATE TABLE w (n INT, m INT); ALTER TABLE t SWAP WITH w;" }],
  [/swapped/, "m INT", { "b.sql": "CREATE TASK k SCHEDULE = '5 minutes' AS ALTER TABLE w SWAP WITH t;" }],
  [/for sure/, "m INT", { "b.sql": "SELECT * FROM t; SELECT m FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()));" }],
  [/into its files/, "m INT", { "b.sql": "COPY INTO @out FROM t HEADER = TRUE;" }],
  [/run\.sh:2/, "t (", { "run.sh": 'snow sql \\\n  --query "DELETE FROM t"' }],
  [/run\.js:2/, "t (", { "run.js": "class A {\n  #table = 't';\n}" }],
  [/run\.js:2/, "t (", { "run.js": "q = `a\n-- ` + run('DELETE FROM t');" }],
  [/b\.sql/, "t (", { "b.sql": "LIST @%t/x;" }],
  [/b\.sql/, "t (", { "b.sql": "BEGIN LET a := 1; SELECT 't' AS x INTO :a; END;" }],
  [/b\.sql/, "t (", { "b.sql": "SELECT * FROM information_schema.tables WHERE table_name IN ('U', 'T', 'V');" }],
  [/b\.sql/, "m INT", { "b.sql": "{% if false %} SELECT {'a':m} FROM t; {% endif %}" }],
  [
    /b\.sql:2/,
    "t (",
    { "b.sql": "CREATE PROCEDURE p() RETURNS INT LANGUAGE PYTHON AS $$\nx = 4 // len(s.table('t'))\n$$;" },
  ],
  [
    /does not follow/,
    "t (",
    { "b.sql": "CREATE PROCEDURE p() RETURNS INT LANGUAGE JAVASCRIPT AS $$ run('DELETE FROM t') $$;" },
  ],
  [/file that dtplan does not follow.*load\.py:1/, "t (", { "load.py": "session.table('t')" }],
  [/mean something else/, "m INT", { "b.sql": "SELECT m FROM t, u;" }, "k"],
  [/cannot rename.*b\.sql/, "m INT", view("SELECT m FROM {{ some_table }}")],
  [
    /cannot rename.*b\.sql/,
    "m INT",
    { "b.sql": "CREATE PROCEDURE p(x TEXT) RETURNS INT AS $$ BEGIN DELETE FROM IDENTIFIER(:x) WHERE m = 1; END $$;" },
  ],
  [
    /cannot rename.*b\.sql/,
    "m INT",
    { "b.sql": "CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN LET q := 'SELECT m FROM t'; END $$;" },
  ],
  [
    /more than once/,
    "m INT",
    { "b.sql": "CREATE VIEW v AS SELECT * FROM t; CREATE OR REPLACE VIEW v AS SELECT * FROM t;" },
  ],
  [/more than one file/, "t (", { "b.sql": "CREATE TABLE t (n INT);" }],
]) {
  test(`it refuses: ${reason.source}, ${Object.values(files)[0] ?? newName}`, (t) =>
    editing(t, { "a.sql": BASE, ...files }, (editor) =>
      assert.rejects(rename(editor, "a.sql", part, newName), reason),
    ));
}

test("it refuses a column that may pass through a model whose query is not known", (t) =>
  editing(
    t,
    {
      "dbt_project.yml": "name: p\n",
      "models/a.sql": "SELECT 1 AS n",
      "models/b.sql": "{{ config(materialized='table') }} SELECT * FROM {{ ref('a') }} {{ missing.macro() }} WHERE (",
      "models/c.sql": "SELECT n FROM {{ ref('b') }}",
    },
    (editor) => assert.rejects(rename(editor, "models/a.sql", "AS |n", "fresh"), /cannot rename.*[bc]\.sql/),
  ));

for (const [reason, files] of [
  [/other branch/, { "models/c.sql": "SELECT n FROM {{ ref('b' if target.name == 'prod' else 'a') }}" }],
  [
    /for sure.*c\.sql/,
    { "models/p.py": "def model(dbt, session): return dbt.ref('a')", "models/c.sql": "SELECT n FROM {{ ref('p') }}" },
  ],
  [/anchor/, { "models/s.yml": "models:\n  - {name: a, columns: &c [{name: n}]}\n  - {name: b, columns: *c}\n" }],
  [/anchor/, { "models/s.yml": "models:\n  - {name: b, columns: &c [{name: n}]}\n  - {name: a, columns: *c}\n" }],
]) {
  test(`it refuses a dbt column: ${reason.source}, ${Object.values(files)[0]}`, (t) =>
    editing(
      t,
      { "dbt_project.yml": "name: p\n", "models/a.sql": "SELECT 1 AS n", "models/b.sql": "SELECT 2 AS n", ...files },
      (editor) => assert.rejects(rename(editor, "models/a.sql", "AS |n", "fresh"), reason),
    ));
}

test("a dbt model's name in YAML is spelt as its file's", (t) =>
  editing(
    t,
    {
      "dbt_project.yml": "name: p\n",
      "models/OLD.sql": "SELECT 1 AS n",
      "models/b.sql": "SELECT n FROM {{ ref('OLD') }}",
      "models/s.yml": "models:\n  - name: OLD\n",
    },
    async (editor) => {
      await editor.apply(await rename(editor, "models/b.sql", "OLD", "fresh"));
      assert.equal(editor.text("models/s.yml"), "models:\n  - name: fresh\n");
    },
  ));

test("it refuses a column that dbt's settings name for a whole folder", (t) =>
  editing(t, { "dbt_project.yml": "name: p\nmodels:\n  +cluster_by: n\n", "models/a.sql": "SELECT 1 AS n" }, (editor) =>
    assert.rejects(rename(editor, "models/a.sql", "AS |n", "fresh"), /dbt_project\.yml:3/),
  ));

test("it refuses a table that ALTER renames", (t) =>
  editing(t, { "a.sql": "CREATE TABLE t (n INT); ALTER TABLE t RENAME TO u;" }, (editor) =>
    assert.rejects(rename(editor, "a.sql", "t (", "fresh"), /gets this one from ALTER/),
  ));

test("it refuses what a migration has made", (t) =>
  editing(t, "styles/flyway", (editor) =>
    assert.rejects(rename(editor, "sql/V1.2__daily_sales.sql", "revenue", "fresh"), /migration that has run.*V1\.2/),
  ));

test("preparing gives the name's range, or the reason", (t) =>
  editing(t, view("SELECT a AS b FROM s.outside"), async (editor) => {
    const prepare = (part) => editor.ask(protocol.PrepareRenameRequest, "b.sql", part);
    assert.deepEqual(await prepare("AS |b"), { range: editor.range("b.sql", "b"), placeholder: "b" });
    await assert.rejects(prepare("outside"), /does not define/);
    await assert.rejects(prepare("|a AS"), /give it an alias/);
  }));

/** What `plan` and `check` say, without names and places. */
function judged(folder) {
  const json = (command) =>
    JSON.parse(spawnSync(BINARY, [command, "--format", "json"], { cwd: folder, encoding: "utf8" }).stdout);
  const [{ findings }, { dynamic_tables: tables, totals }] = [json("check"), json("plan")];
  const figures = JSON.stringify(totals, (_, value) => (typeof value === "number" ? value.toPrecision(3) : value));
  return [findings.map(({ rule }) => rule).sort(), tables.map(({ verdict }) => verdict).sort(), figures];
}

for (const [sample, tries, least] of [
  ["shop", 40, 12],
  ...["dbt", "dcm", "sqlmesh", "snowddl", "terraform", "scripts"].map((style) => [`styles/${style}`, 12, 1]),
]) {
  test(`in ${sample}, a renaming is refused or changes nothing but the name`, (t) =>
    editing(t, sample, async (editor) => {
      const before = judged(editor.folder);
      assert.ok(before[1].length > 0 && before[1].every(Boolean) && before[2]);
      let seed = 19;
      const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
      let done = 0;
      for (let i = 0; i < tries; i += 1) {
        const names = fs
          .readdirSync(editor.folder, { recursive: true })
          .filter((name) => /\.(sql|tf|yaml)$/.test(name));
        const words = names
          .sort()
          .flatMap((name) =>
            [...editor.text(name).matchAll(/\b(\w+_\w+|revenue)\b/g)].map(({ index }) => [name, index]),
          );
        const [name, index] = pick(words);
        const edit = await editor
          .ask(protocol.RenameRequest, name, undefined, {
            position: editor.document(name).positionAt(index),
            newName: `fresh_${i}`,
          })
          .catch((error) => {
            assert.match(error.message, /^cannot rename|^there is no name/);
          });
        if (!edit) continue;
        await editor.apply(edit);
        for (const open of editor.documents.keys()) write(editor.path(open), editor.text(open));
        assert.deepEqual(judged(editor.folder), before, `${name} at ${index}`);
        done += 1;
      }
      assert.ok(done >= least, `only ${done} were renamed`);
    }));
}
