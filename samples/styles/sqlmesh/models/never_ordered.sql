MODEL (
  name marts.never_ordered,
  kind MANAGED,
  physical_properties (
    target_lag = '1 hour'
  )
);

SELECT customer_id FROM RAW.CUSTOMERS
EXCEPT
SELECT customer_id FROM MARTS.PAID_ORDERS
