gateways:
  snowflake:
    connection:
      type: snowflake
      database: SHOP
      warehouse: ETL_WH

model_defaults:
  dialect: snowflake
