CREATE DYNAMIC TABLE {{ db }}.MARTS.PAID_ORDERS
  TARGET_LAG = 'DOWNSTREAM'
  WAREHOUSE = ETL_WH
AS
SELECT order_id, customer_id, order_date, amount
FROM {{ db }}.RAW.ORDERS
WHERE status = 'paid';
