CREATE WAREHOUSE IF NOT EXISTS transform_wh WAREHOUSE_SIZE = XSMALL AUTO_SUSPEND = 60;

CREATE OR REPLACE DYNAMIC TABLE silver.orders_clean
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT order_id, customer_id, amount, ordered_at::DATE AS order_date
FROM bronze.orders
WHERE status <> 'cancelled';

CREATE OR REPLACE DYNAMIC TABLE gold.daily_sales
  TARGET_LAG = '10 minutes'
  WAREHOUSE = transform_wh
AS
SELECT order_date, COUNT(*) AS orders, SUM(amount) AS revenue
FROM silver.orders_clean
GROUP BY order_date;
