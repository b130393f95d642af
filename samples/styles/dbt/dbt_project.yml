name: shop
profile: shop

models:
  shop:
    +materialized: dynamic_table
    +snowflake_warehouse: ETL_WH
    +target_lag: DOWNSTREAM
