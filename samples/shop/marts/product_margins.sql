-- For the monthly range review.
CREATE OR REPLACE DYNAMIC TABLE shop.marts.product_margins
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = reporting_wh
  REFRESH_MODE = INCREMENTAL
AS
SELECT sku, DATE_TRUNC('month', ordered_at) AS month, SUM(margin) AS margin
FROM shop.core.sales
GROUP BY ALL;
