CREATE OR REPLACE DYNAMIC TABLE <% ctx.env.shop_database %>.MARTS.PAID_ORDERS
  TARGET_LAG = 'DOWNSTREAM'
  WAREHOUSE = ETL_WH
AS
SELECT order_id, customer_id, order_date, amount
FROM <% ctx.env.shop_database %>.RAW.ORDERS
WHERE status = 'paid';

CREATE OR REPLACE DYNAMIC TABLE <% ctx.env.shop_database %>.MARTS.DAILY_SALES
  TARGET_LAG = '10 minutes'
  WAREHOUSE = ETL_WH
AS
SELECT order_date, SUM(amount) AS revenue
FROM <% ctx.env.shop_database %>.MARTS.PAID_ORDERS
GROUP BY order_date;

CREATE OR REPLACE DYNAMIC TABLE <% ctx.env.shop_database %>.MARTS.NEVER_ORDERED
  TARGET_LAG = '1 hour'
  WAREHOUSE = ETL_WH
AS
SELECT customer_id FROM <% ctx.env.shop_database %>.RAW.CUSTOMERS
EXCEPT
SELECT customer_id FROM <% ctx.env.shop_database %>.MARTS.PAID_ORDERS;
