MODEL (
  name marts.daily_sales,
  kind MANAGED,
  physical_properties (
    target_lag = '10 minutes'
  )
);

SELECT order_date, SUM(amount) AS revenue
FROM MARTS.PAID_ORDERS
GROUP BY order_date
