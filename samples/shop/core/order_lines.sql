CREATE OR REPLACE DYNAMIC TABLE shop.core.order_lines
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT o.order_id, o.customer_id, o.channel, o.ordered_at,
       line.value:sku::VARCHAR AS sku,
       line.value:quantity::NUMBER AS quantity,
       line.value:price::NUMBER(10, 2) AS price
FROM shop.staging.stg_orders o, LATERAL FLATTEN(INPUT => o.payload:lines) line
WHERE o.status <> 'cancelled';
