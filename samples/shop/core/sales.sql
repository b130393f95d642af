CREATE OR REPLACE DYNAMIC TABLE shop.core.sales
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
  REFRESH_MODE = INCREMENTAL
AS
SELECT l.order_id, l.customer_id, l.channel, l.ordered_at, l.sku, p.category,
       l.quantity * l.price AS revenue,
       l.quantity * (l.price - p.unit_cost) AS margin
FROM shop.core.order_lines l
JOIN shop.staging.stg_products p ON p.sku = l.sku;
