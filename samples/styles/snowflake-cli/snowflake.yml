definition_version: 2
env:
  shop_database: SHOP
