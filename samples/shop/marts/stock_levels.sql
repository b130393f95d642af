-- Read by the depot screens.
CREATE OR REPLACE DYNAMIC TABLE shop.marts.stock_levels
  TARGET_LAG = '1 minute'
  WAREHOUSE = live_wh
AS
SELECT sku, depot, SUM(quantity) AS on_hand
FROM shop.staging.stg_stock
GROUP BY sku, depot;
