CREATE OR REPLACE DYNAMIC TABLE shop.core.sessions
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT session_id, MIN(occurred_at) AS started_at,
       COUNT_IF(event_type = 'add_to_basket') AS basket_adds,
       COUNT_IF(event_type = 'purchase') AS purchases
FROM shop.staging.stg_web_events
GROUP BY session_id;
