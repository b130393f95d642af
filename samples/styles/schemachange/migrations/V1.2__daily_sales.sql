CREATE DYNAMIC TABLE {{ db }}.MARTS.DAILY_SALES
  TARGET_LAG = '1 minute'
  WAREHOUSE = ETL_WH
AS
SELECT order_date, SUM(amount) AS revenue
FROM {{ db }}.MARTS.PAID_ORDERS
GROUP BY order_date;
