CREATE OR REPLACE DYNAMIC TABLE shop.marts.funnel
  TARGET_LAG = '1 hour'
  WAREHOUSE = reporting_wh
  REFRESH_MODE = INCREMENTAL
AS
SELECT started_at::DATE AS visit_date, COUNT(*) AS visits,
       COUNT_IF(basket_adds > 0) AS with_basket, COUNT_IF(purchases > 0) AS with_purchase
FROM shop.core.sessions
GROUP BY visit_date;
