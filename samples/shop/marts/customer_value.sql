CREATE OR REPLACE DYNAMIC TABLE shop.marts.customer_value
  TARGET_LAG = '1 hour'
  WAREHOUSE = reporting_wh
AS
SELECT c.customer_id, c.email, c.country, o.revenue, o.last_ordered_at
FROM shop.staging.stg_customers c
JOIN shop.core.customer_orders o ON o.customer_id = c.customer_id
JOIN shop.staging.reachable_customers r ON r.customer_id = c.customer_id;
