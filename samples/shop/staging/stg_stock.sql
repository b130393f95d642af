CREATE OR REPLACE DYNAMIC TABLE shop.staging.stg_stock
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = live_wh
AS
SELECT sku, depot, quantity, moved_at
FROM shop.raw.stock_movements
WHERE quantity <> 0;
