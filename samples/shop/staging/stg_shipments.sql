CREATE OR REPLACE DYNAMIC TABLE shop.staging.stg_shipments
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT shipment_id, order_id, carrier, shipped_at, delivered_at,
       CURRENT_TIMESTAMP() AS processed_at
FROM shop.raw.shipments;
