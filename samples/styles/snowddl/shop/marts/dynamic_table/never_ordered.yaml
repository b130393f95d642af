text: |-
  SELECT customer_id FROM ${{ env_prefix }}SHOP.RAW.CUSTOMERS
  EXCEPT
  SELECT customer_id FROM ${{ env_prefix }}SHOP.MARTS.PAID_ORDERS

target_lag: 1 hour
warehouse: etl_wh
