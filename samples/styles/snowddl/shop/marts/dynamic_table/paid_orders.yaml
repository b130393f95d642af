text: |-
  SELECT order_id, customer_id, order_date, amount
  FROM ${{ env_prefix }}SHOP.RAW.ORDERS
  WHERE status = 'paid'

target_lag: DOWNSTREAM
warehouse: etl_wh
