-- A percentile cannot be refreshed incrementally.
CREATE OR REPLACE DYNAMIC TABLE shop.marts.delivery_times
  TARGET_LAG = '1 hour'
  WAREHOUSE = reporting_wh
  REFRESH_MODE = FULL
AS
SELECT carrier, DATE_TRUNC('week', ordered_at) AS week,
       PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY hours_to_deliver) AS slow_hours
FROM shop.core.deliveries
GROUP BY ALL;
