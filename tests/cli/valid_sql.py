"""SQL that looks wrong and is not, over the schema of compile_support.py. Model-labelled."""


def lines(text):
    """One statement to a line. An indented line goes on from the one before, and `--` starts a heading."""
    return [line for line in text.replace("\n  ", " ").split("\n") if line and not line.startswith("--")]


QUERIES = lines("""
-- Aliases
SELECT amount * 2 AS twice, twice + 1 AS more FROM orders
SELECT region AS area, MAX(LENGTH(area)) AS n FROM orders GROUP BY region
SELECT amount / 5 AS tax FROM orders WHERE tax > 1
SELECT UPPER(region) AS area, SUM(amount) AS total FROM orders GROUP BY area HAVING total > 1 ORDER BY total
SELECT amount / 5 AS tax, RANK() OVER (ORDER BY tax) AS place FROM orders QUALIFY place = 1 AND tax > 1
SELECT o.amount / 5 AS tax FROM orders o JOIN items i ON i.price > tax
SELECT SPLIT(region, ',') AS parts, f.value FROM orders, LATERAL FLATTEN(INPUT => parts) f
SELECT region, SUM(amount) AS amount FROM orders WHERE amount > 0 GROUP BY region ORDER BY amount
SELECT region, SUM(amount) AS amount, MAX(amount) AS most FROM orders GROUP BY region HAVING SUM(amount) > 1
SELECT TO_CHAR(placed_on) AS placed_on, YEAR(placed_on) AS y FROM orders
SELECT o.status FROM orders o JOIN customers c ON c.customer_id = o.customer_id ORDER BY status
SELECT 1 AS x FROM (SELECT 1 AS amount, 2 AS amount FROM orders WHERE amount > 1)
SELECT order_id FROM (SELECT o.order_id, o.status, c.status FROM orders o, customers c)
WITH c AS (SELECT amount, amount, region FROM orders) SELECT region FROM c
SELECT COUNT(*) AS n FROM (SELECT amount + 1, UPPER(region) FROM orders)
-- Names
SELECT "ORDER_ID", Amount, "ORDERS".region, ORDERS.status FROM orders
SELECT "lower", "Two Words", LOWER(key) AS lower FROM odd
SELECT "sum"("abs"(amount)) AS x FROM orders
SELECT day, year, value, key, date FROM odd WHERE date > '2026-01-01'
SELECT $1 AS a, o.$2 AS b FROM orders o
SELECT column1, column2 FROM orders, (VALUES (1, 'a'), (2, 'b'))
SELECT v.n, v.label FROM orders JOIN (VALUES (1, 'a')) v (n, label) ON v.n = order_id
SELECT a, region FROM (SELECT amount, region FROM orders) t (a)
SELECT IDENTIFIER('amount') AS x FROM IDENTIFIER('orders')
SELECT order_id, amount, FROM orders
SELECT CURRENT_DATE AS d, CURRENT_TIMESTAMP AS t, LOCALTIMESTAMP AS l, CURRENT_TIME(3) AS c FROM orders
-- Joins
SELECT customer_id, status, country FROM orders JOIN customers USING (customer_id)
SELECT customer_id, status, country FROM orders NATURAL JOIN customers
SELECT order_id, o.order_id AS a, i.order_id AS b FROM orders o FULL JOIN items i USING (order_id)
SELECT * FROM orders JOIN items USING (order_id) JOIN products USING (product_id)
SELECT order_id, SUM(price) AS x FROM orders JOIN items USING (order_id) GROUP BY orders.order_id
SELECT o.order_id, title FROM orders o LEFT JOIN (items i JOIN products p ON p.product_id = i.product_id)
  ON i.order_id = o.order_id
SELECT o.amount, price FROM orders o, items i WHERE o.order_id = i.order_id (+)
SELECT o.amount FROM orders o ASOF JOIN customers c MATCH_CONDITION (o.placed_on >= c.joined_on)
  ON o.customer_id = c.customer_id
SELECT a.amount, orders.region FROM orders a JOIN orders ON orders.order_id = a.order_id + 1
SELECT amount, most FROM orders, (SELECT MAX(price) AS most FROM items)
SELECT o.amount, l.n FROM orders o, LATERAL (SELECT COUNT(*) AS n FROM items i WHERE i.order_id = o.order_id) l
-- Subqueries and CTEs
SELECT amount FROM orders x WHERE EXISTS (SELECT 1 FROM items x WHERE x.price > 0)
SELECT amount FROM orders WHERE order_id IN (SELECT order_id FROM items WHERE price > amount)
SELECT amount FROM orders o WHERE EXISTS (SELECT * FROM items i WHERE i.order_id = o.order_id AND EXISTS
  (SELECT 1, 2 FROM products p WHERE p.product_id = i.product_id AND p.category = o.region))
SELECT amount FROM orders WHERE (order_id, quantity) IN (SELECT order_id, units FROM items)
SELECT amount FROM orders WHERE (order_id, placed_on) IN ((1, '2026-01-01'), (2, '2026-01-02'))
SELECT amount FROM orders WHERE amount > ALL (SELECT price FROM items)
SELECT amount, (SELECT MAX(price) FROM items) AS most FROM orders WHERE amount > (SELECT AVG(amount) FROM orders)
SELECT amount FROM orders WHERE order_id IN (SELECT order_id FROM items QUALIFY RANK() OVER (ORDER BY price) = 1)
SELECT SUM((SELECT MAX(price) FROM items)) AS x FROM orders
WITH orders AS (SELECT amount AS renamed FROM orders) SELECT renamed FROM orders
WITH c AS (SELECT amount FROM orders) SELECT amount FROM (WITH c AS (SELECT price FROM items) SELECT * FROM c)
WITH RECURSIVE r (id, depth) AS (SELECT product_id, 0 FROM products UNION ALL
  SELECT p.product_id, depth + 1 FROM products p JOIN r ON p.parent_id = r.id) SELECT id, depth FROM r
WITH r AS (SELECT product_id, 0 AS depth FROM products UNION ALL
  SELECT p.product_id, r.depth + 1 FROM products p JOIN r ON p.parent_id = r.product_id) SELECT depth FROM r
SELECT title, LEVEL AS depth, SYS_CONNECT_BY_PATH(title, '/') AS trail, CONNECT_BY_ROOT title AS root FROM products
  START WITH parent_id IS NULL CONNECT BY parent_id = PRIOR product_id
-- Stars, FLATTEN and pivots
SELECT * EXCLUDE amount REPLACE (UPPER(region) AS region) RENAME region AS area FROM orders
SELECT area FROM (SELECT * ILIKE '%gion' RENAME region AS area FROM orders)
SELECT o.*, i.* EXCLUDE order_id FROM orders o JOIN items i ON i.order_id = o.order_id
SELECT * EXCLUDE amount, amount * 2 AS amount FROM orders
SELECT HASH(*) AS h, OBJECT_CONSTRUCT(*) AS a, OBJECT_CONSTRUCT(o.* EXCLUDE doc) AS b, {*} AS c FROM orders o
SELECT seq, key, path, index, value, this FROM orders, LATERAL FLATTEN(doc)
SELECT g.value:a::INT AS a FROM orders, LATERAL FLATTEN(tags) f, TABLE(FLATTEN(f.value:b, OUTER => TRUE)) g
SELECT f.key FROM orders, LATERAL FLATTEN(PATH => 'a', INPUT => extras, RECURSIVE => TRUE, MODE => 'BOTH') f
SELECT f.value FROM orders, LATERAL FLATTEN(PARSE_JSON(region)) f WHERE f.value = 'a' AND f.index > 0
SELECT TRIM(s.value) AS part, s.index FROM orders, LATERAL SPLIT_TO_TABLE(region, ',') s
SELECT t.value FROM orders, TABLE(STRTOK_SPLIT_TO_TABLE(region)) t
SELECT region, "'A'", b FROM (SELECT region, status, amount FROM orders) PIVOT (SUM(amount) FOR status IN ('A', 'B' AS b))
SELECT p.a FROM (SELECT region, status, amount FROM orders) PIVOT (SUM(amount) FOR status IN ('A', 'B')) p (r, a, b)
SELECT "1" FROM (SELECT region, quantity, amount FROM orders) PIVOT (SUM(amount) FOR quantity IN (1, 2))
SELECT order_id, k, v FROM orders UNPIVOT (v FOR k IN (status, region))
SELECT k, v FROM orders UNPIVOT INCLUDE NULLS (v FOR k IN (order_id, customer_id)) WHERE k = 'ORDER_ID'
SELECT customer_id, first_on, n FROM orders MATCH_RECOGNIZE (PARTITION BY customer_id ORDER BY placed_on
  MEASURES FIRST(placed_on) AS first_on, LAST_VALUE(amount) AS last_amount, COUNT(*) AS n, MATCH_NUMBER() AS m
  PATTERN (up+) DEFINE up AS amount > LAG(amount))
SELECT o.amount FROM orders o SAMPLE (10)
-- Grouping
SELECT UPPER(region) || '!' AS x, 'a' AS y, 1 + 1 AS z FROM orders GROUP BY region
SELECT amount + 1 AS x, (amount + 1) * 2 AS y FROM orders GROUP BY amount + 1
SELECT o.region, status FROM orders o GROUP BY region, o.status
SELECT DATE_TRUNC('month', placed_on) AS m FROM orders GROUP BY date_trunc(MONTH, orders.placed_on)
SELECT CAST(placed_at AS DATE) AS d FROM orders GROUP BY placed_at::DATE
SELECT SUBSTRING(region, 1, 2) AS x FROM orders GROUP BY SUBSTR(region, 1, 2)
SELECT doc:a.b::STRING AS x, COUNT(*) AS n FROM orders GROUP BY doc:a.b
SELECT CASE WHEN amount > 1 THEN 'a' END AS x FROM orders GROUP BY CASE WHEN amount > 1 THEN 'a' END
SELECT UPPER(region) AS area, area || '!' AS loud, COUNT(*) AS n, n + 1 AS m FROM orders GROUP BY 1
SELECT region, status, GROUPING(region) AS g, GROUPING_ID(region, status) AS h FROM orders
  GROUP BY GROUPING SETS ((region), (status), ())
SELECT region, status, is_paid FROM orders GROUP BY is_paid, ROLLUP (region, status)
SELECT region, status, SUM(amount) AS x FROM orders GROUP BY CUBE (1, 2)
SELECT region, UPPER(status) AS s, SUM(amount) AS x FROM orders GROUP BY ALL HAVING x > 1 ORDER BY region
SELECT region, RANK() OVER (ORDER BY SUM(amount)) AS r, SUM(amount) AS x FROM orders GROUP BY ALL
SELECT * FROM items GROUP BY 1, 2, 3, 4
SELECT COUNT(*) AS n, 'a' AS x, CURRENT_DATE() AS d FROM orders HAVING n > 0
SELECT region FROM orders GROUP BY region ORDER BY SUM(amount) DESC NULLS LAST
SELECT region, (SELECT MAX(status) FROM customers) AS x FROM orders GROUP BY region
SELECT region, LISTAGG(DISTINCT status, ',') WITHIN GROUP (ORDER BY status) AS x,
  PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY amount) AS y, ANY_VALUE(doc) AS z FROM orders GROUP BY region
SELECT region, our_own_aggregate(amount) AS x FROM orders GROUP BY region
SELECT region, TRANSFORM(ARRAY_AGG(amount), a -> a * 2) AS x FROM orders GROUP BY region
SELECT DISTINCT region AS area, amount FROM orders ORDER BY region, area, 2, amount + 1
SELECT region FROM orders ORDER BY amount, RANK() OVER (ORDER BY quantity)
-- Windows
SELECT region, SUM(SUM(amount)) OVER () AS x, RANK() OVER (ORDER BY SUM(amount)) AS r FROM orders GROUP BY region
SELECT region, SUM(amount) AS total, LAG(total) OVER (ORDER BY region) AS earlier FROM orders GROUP BY region
SELECT region FROM orders GROUP BY region QUALIFY RANK() OVER (ORDER BY COUNT(*)) = 1
SELECT RANK() OVER (ORDER BY amount) AS r FROM orders QUALIFY quantity > 1
SELECT RANK() OVER (ORDER BY amount) AS r, r + 1 AS s FROM orders ORDER BY r
SELECT MAX(r) AS x FROM (SELECT RANK() OVER (ORDER BY amount) AS r FROM orders) WHERE r > 1
-- Set operations
SELECT amount FROM orders UNION ALL BY NAME SELECT price, units FROM items
SELECT placed_on, amount FROM orders UNION ALL BY NAME SELECT amount, placed_on FROM orders
SELECT amount AS x FROM orders UNION ALL SELECT price * 2 FROM items ORDER BY x, 1
(SELECT amount FROM orders ORDER BY quantity LIMIT 1) UNION ALL (SELECT price FROM items ORDER BY units LIMIT 1)
SELECT region AS x FROM orders UNION ALL SELECT doc FROM orders
SELECT amount AS x FROM orders UNION ALL SELECT doc FROM orders
SELECT placed_on AS x FROM orders UNION ALL SELECT placed_at FROM orders
SELECT amount AS x FROM orders UNION ALL SELECT region FROM orders
SELECT NULL AS x FROM orders UNION ALL SELECT placed_on FROM orders UNION ALL SELECT '2026-01-01'
-- Date parts and conditions
SELECT DATEADD(day, day, date) AS a, DATEDIFF(year, date, date) AS b, DATE_TRUNC(year, date) AS c FROM odd
SELECT TRUNC(value, day) AS x FROM odd
SELECT amount FROM orders WHERE is_paid
SELECT amount FROM orders WHERE doc:is_gift::BOOLEAN
SELECT amount FROM orders WHERE status AND is_paid
SELECT amount FROM orders WHERE NOT status OR region
SELECT amount FROM orders WHERE NULL
SELECT amount FROM orders WHERE COALESCE(is_paid, 0)
SELECT amount FROM orders WHERE COALESCE(is_paid, 'false')
SELECT amount FROM orders WHERE DECODE(status, 'a', TRUE, FALSE)
SELECT amount FROM orders WHERE region || status LIKE ANY ('a%', 'b%')
SELECT amount FROM orders WHERE SEARCH((region, status), 'north')
""")

EXPRESSIONS = lines(r"""
-- Arguments
GREATEST(amount) + LEAST(amount)
COUNT(region, status) + COUNT(DISTINCT region, status) + COUNT(*) + COUNT(orders.*)
CONCAT(region) || CONCAT_WS(',', region, amount, placed_on)
POSITION('a' IN region) + POSITION('a', region, 2) + CHARINDEX('a', region)
REPLACE(region, 'a') || LPAD(region, 3) || TRIM(region, ' x') || STRTOK(region) || INITCAP(region, ' ')
REGEXP_SUBSTR(region, '(a)', 1, 1, 'e', 1) || REGEXP_REPLACE(region, 'a')
ROUND(amount, 1, 'HALF_TO_EVEN') + ROUND(EXPR => amount, SCALE => 1) + CEIL(amount, 1) + TRUNC(amount, quantity)
TO_NUMBER(region, '999.9', 10, 1) + TRY_TO_DECIMAL(region, 10, 2)
ARRAY_CAT(ARRAY_CONSTRUCT(), [amount, region])
COALESCE(** [1, 2])
MAX_BY(region, amount, 3)[0]
FILTER(tags, t -> t:n > quantity)
REDUCE(tags, 0, (total, t) -> total + t::INT)
TRANSFORM(tags, region INT -> region + 1)
some_newer_built_in(month, placed_on)
util.coalese(amount)
-- Windows
ROW_NUMBER() OVER (ORDER BY 1) + RANK() OVER (ORDER BY NULL)
COUNT(DISTINCT region) OVER (PARTITION BY status)
MEDIAN(amount) OVER () + RATIO_TO_REPORT(amount) OVER (PARTITION BY region)
LISTAGG(region, ',') WITHIN GROUP (ORDER BY amount) OVER (PARTITION BY status)
LAG(amount) IGNORE NULLS OVER (ORDER BY placed_on) + FIRST_VALUE(amount IGNORE NULLS) OVER (ORDER BY placed_on)
NTH_VALUE(amount, 2) FROM LAST OVER (ORDER BY placed_on)
LAG(placed_on, 1, '2026-01-01') OVER (ORDER BY order_id) + 1
SUM(amount) OVER (ORDER BY placed_at RANGE BETWEEN INTERVAL '1 day' PRECEDING AND CURRENT ROW)
CONDITIONAL_TRUE_EVENT(amount > LAG(amount)) OVER (ORDER BY placed_on)
-- Dates
DATEADD(dd, 1, placed_on) + DATEDIFF(qtr, placed_on, placed_at) + DATEDIFF('Days', placed_on, region)
DATE_PART(woy, placed_on) + DATE_PART(epoch_millisecond, placed_at) + EXTRACT(dow FROM placed_on)
EXTRACT('year', placed_on) + EXTRACT(epoch FROM placed_on) + DATE_PART(nanosecond, placed_at)
HOUR(DATEADD(hour, 1, placed_on)) + DATE_PART(hour, DATEADD(day, 1, region)) + MINUTE(cutoff)
DATE_PART(hour, placed_on + INTERVAL '1 hour')
DATE_PART(hour, COALESCE(placed_on, placed_at))
YEAR(COALESCE(region, placed_on)) + YEAR(IFF(is_paid, '2026-01-01', placed_on)) + YEAR(doc:seen::DATE)
YEAR(ADD_MONTHS(region, 1)) + YEAR(TRUNC(placed_on, 'month')) + YEAR(NULLIF(placed_on, '1900-01-01'))
YEAR(DECODE(quantity, 1, placed_on, 2, placed_on)) + YEAR(NVL2(amount, placed_on, NULL))
YEAR(MAX_BY(placed_on, amount)) + YEAR(MIN(placed_on))
YEAR(CASE quantity WHEN 1 THEN placed_on END)
DAYNAME(region) || MONTHNAME(placed_on)
LAST_DAY(placed_on, week) - LAST_DAY(placed_at)
TIME_SLICE(placed_at, 15, 'minute', 'END')
DATE_TRUNC(week_iso, placed_on) + 6
DATE(placed_on, 'YYYY-MM-DD')
TO_DATE(doc:seen::STRING, 'YYYY-MM-DD') - TO_DATE(region, 'AUTO')
TO_TIMESTAMP(order_id, 3) > TO_TIMESTAMP(doc:seen)
TO_DATE(TO_CHAR(order_id), 'YYYYMMDD') > order_id::VARCHAR::DATE
7 + placed_on - 1
placed_on - placed_on + 1 > 3
placed_at - INTERVAL '1 day, 2 hours' < shipped_at
placed_at - placed_at
cutoff + INTERVAL '1 hour' > '10:00'
order_id::TIMESTAMP
CONVERT_TIMEZONE('UTC', placed_at)::DATE + 1
-- Types
region = 1 OR region = placed_on OR region = is_paid OR cutoff = region
quantity = is_paid OR placed_on = placed_at OR placed_on BETWEEN '2026-01-01' AND shipped_at
doc = 1 OR doc = region OR doc = placed_on OR doc = is_paid OR doc = tags OR tags[0] = 'a' OR extras:k = 1
tags = [] OR extras = {} OR digest = X'AB' OR digest = MD5_BINARY(region)
SUBSTR(digest, 1, 2) = digest OR CONCAT(digest, digest) = digest OR digest || digest = digest
LEFT(digest, 1) = REVERSE(digest) OR LPAD(digest, 4, digest) = digest
COALESCE(region, amount) + IFF(is_paid, region, 1)
region + 1 + doc:n * 2 - status / status
AVG(region) + AVG(doc:n) + SUM(is_paid::INT) + SUM(IFF(is_paid, 1, 0)) + SUM(placed_on - placed_on)
region || doc || amount || placed_on || tags[0] || extras:k || tags::STRING
IFF(ARRAY_CONTAINS('a'::VARIANT, tags), 1, 0) + IFF(STARTSWITH(region, 'a'), 1, 0) + IFF(NULL, 1, 0)
CASE WHEN region RLIKE 'a' THEN 1 WHEN amount IS DISTINCT FROM 1 THEN 2 WHEN TRY_TO_BOOLEAN(status) THEN 3 END
CASE status WHEN 'a' THEN 1 ELSE 0 END
IFF(BOOLOR_AGG(is_paid), 1, 0) + IFF(MAX(is_paid), 1, 0)
PARSE_JSON(region):k.l[0]::INT + region::VARIANT:k + OBJECT_CONSTRUCT('k', 1):k
PARSE_URL(region):host || SPLIT(region, ',')[0] || GET(XMLGET(PARSE_XML(region), 'a'), '$')
YEAR(tags::ARRAY(DATE)[0]) + YEAR(extras::OBJECT(d DATE):d)
TRY_CAST(region AS NUMBER) + TRY_CAST(doc::STRING AS FLOAT)
""")

# The object that a statement defines is called {name}.
DEFINITIONS = lines("""
CREATE VIEW {name} (a, b) AS SELECT amount + 1, UPPER(region) FROM orders
CREATE VIEW {name} (a, b) AS SELECT amount, amount FROM orders
CREATE VIEW {name} AS SELECT far..t.id FROM far.public.t
CREATE VIEW {name} AS SELECT region, LOWER(region) AS "region" FROM orders
CREATE VIEW {name} AS SELECT (amount) FROM orders
CREATE TABLE {name} (a INT, b VARCHAR) AS SELECT 1, UPPER(region) FROM orders
CREATE DYNAMIC TABLE {name} (d DATE, n INT) TARGET_LAG = '1 hour' WAREHOUSE = wh AS SELECT placed_at, amount FROM orders
CREATE RECURSIVE VIEW {name} (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM {name} WHERE n < 5
CREATE FUNCTION {name}(n INT, d DATE) RETURNS DATE AS 'DATEADD(day, n, d)'
CREATE FUNCTION {name}(v VARIANT) RETURNS STRING AS 'v:a.b::STRING'
CREATE FUNCTION {name}(wanted INT) RETURNS NUMBER AS 'SELECT SUM(price) * wanted FROM items WHERE order_id = wanted'
CREATE FUNCTION {name}(n INT) RETURNS TABLE (a INT, b INT) AS 'SELECT units + n, COUNT(*) FROM items GROUP BY units'
CREATE FUNCTION {name}(n FLOAT) RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return UPPER(N, nope)'
CREATE PROCEDURE {name}(wanted INT) RETURNS INT LANGUAGE SQL AS $$ DECLARE n INT; BEGIN
  SELECT COUNT(*) INTO :n FROM items WHERE order_id = :wanted; UPDATE items SET units = :n WHERE order_id = :wanted;
  RETURN n; END $$
CREATE PROCEDURE {name}() RETURNS INT LANGUAGE SQL AS $$ BEGIN
  CREATE OR REPLACE TEMPORARY TABLE products AS SELECT 1 AS fresh; DELETE FROM products WHERE fresh = 1; END $$
CREATE PROCEDURE {name}() RETURNS INT LANGUAGE SQL AS $$ BEGIN
  ALTER TABLE odd ADD COLUMN IF NOT EXISTS fresh INT; UPDATE odd SET fresh = 1; END $$
""")

DML = lines("""
INSERT INTO items VALUES (1, 2, DEFAULT, NULL), (3, 4, 5, 6)
INSERT INTO items (order_id, units) SELECT order_id, COUNT(*) FROM orders GROUP BY 1
INSERT INTO items (order_id, units) SELECT order_id, order_id FROM orders
INSERT INTO items (order_id) WITH c AS (SELECT order_id FROM orders) SELECT * FROM c
INSERT INTO items (SELECT * FROM items)
INSERT OVERWRITE INTO items SELECT * FROM items
INSERT ALL INTO items (order_id) VALUES (n) INTO products (product_id) VALUES (n) SELECT order_id AS n FROM orders
UPDATE items SET items.units = units + 1, price = DEFAULT
UPDATE items i SET order_id = o.order_id, units = quantity FROM orders o WHERE i.order_id = o.order_id
UPDATE items SET price = (SELECT MAX(amount) FROM orders o WHERE o.order_id = items.order_id)
DELETE FROM items USING orders o, customers c WHERE items.order_id = o.order_id AND c.country = o.region
DELETE FROM items WHERE price < (SELECT AVG(price) FROM items)
MERGE INTO items t USING orders s ON t.order_id = s.order_id WHEN MATCHED AND is_paid THEN UPDATE SET t.units = quantity
  WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (order_id, price) VALUES (order_id, amount)
MERGE INTO items USING (SELECT * FROM items) s ON items.order_id = s.order_id
  WHEN MATCHED THEN UPDATE ALL BY NAME WHEN NOT MATCHED THEN INSERT ALL BY NAME
MERGE INTO items t USING (SELECT 1 AS n) ON t.order_id = n WHEN NOT MATCHED THEN INSERT VALUES (n, n, n, n)
""")
