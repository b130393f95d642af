MODEL (
  name marts.paid_orders,
  kind MANAGED,
  physical_properties (
    target_lag = 'DOWNSTREAM'
  )
);

SELECT order_id, customer_id, order_date, amount
FROM RAW.ORDERS
WHERE status = 'paid'
