CREATE OR REPLACE DYNAMIC TABLE shop.staging.stg_customers
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT customer_id, LOWER(TRIM(email)) AS email, UPPER(country) AS country, signed_up_at
FROM shop.raw.customers
WHERE NOT is_deleted;
