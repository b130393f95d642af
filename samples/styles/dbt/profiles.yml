shop:
  target: prod
  outputs:
    prod:
      type: snowflake
      database: SHOP
      schema: MARTS
