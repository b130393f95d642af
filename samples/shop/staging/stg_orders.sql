-- The loader appends a row for every change of an order; keep the latest.
CREATE OR REPLACE DYNAMIC TABLE shop.staging.stg_orders
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT order_id, customer_id, LOWER(status) AS status, channel, payload, ordered_at
FROM shop.raw.orders
QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY loaded_at DESC) = 1;
