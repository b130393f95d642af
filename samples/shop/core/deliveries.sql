CREATE OR REPLACE DYNAMIC TABLE shop.core.deliveries
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT s.shipment_id, s.carrier, o.channel, o.ordered_at,
       DATEDIFF('hour', o.ordered_at, s.delivered_at) AS hours_to_deliver
FROM shop.staging.stg_shipments s
JOIN shop.staging.stg_orders o ON o.order_id = s.order_id;
