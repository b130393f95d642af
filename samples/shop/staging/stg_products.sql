CREATE OR REPLACE DYNAMIC TABLE shop.staging.stg_products
  TARGET_LAG = DOWNSTREAM
  WAREHOUSE = transform_wh
AS
SELECT sku, title, COALESCE(category, 'other') AS category, unit_cost
FROM shop.raw.products;
