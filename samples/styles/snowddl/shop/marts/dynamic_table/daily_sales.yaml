text: |-
  SELECT order_date, SUM(amount) AS revenue
  FROM ${{ env_prefix }}SHOP.MARTS.PAID_ORDERS
  GROUP BY order_date

target_lag: 10 minutes
warehouse: etl_wh
