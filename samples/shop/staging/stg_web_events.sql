CREATE OR REPLACE DYNAMIC TABLE shop.staging.stg_web_events
  TARGET_LAG = '5 minutes'
  WAREHOUSE = transform_wh
AS
SELECT session_id, customer_id, event:type::VARCHAR AS event_type, event:sku::VARCHAR AS sku, occurred_at
FROM shop.raw.web_events
WHERE event:is_bot::BOOLEAN = FALSE;
