CREATE OR REPLACE DYNAMIC TABLE shop.core.customer_orders
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
  REFRESH_MODE = INCREMENTAL
AS
SELECT customer_id, COUNT(*) AS lines, SUM(revenue) AS revenue, MAX(ordered_at) AS last_ordered_at
FROM shop.core.sales
GROUP BY customer_id;
