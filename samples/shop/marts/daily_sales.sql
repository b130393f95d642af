CREATE OR REPLACE DYNAMIC TABLE shop.marts.daily_sales
  TARGET_LAG = '10 minutes'
  WAREHOUSE = transform_wh
  REFRESH_MODE = INCREMENTAL
AS
SELECT ordered_at::DATE AS order_date, channel, category, SUM(revenue) AS revenue, SUM(margin) AS margin
FROM shop.core.sales
GROUP BY ALL;
