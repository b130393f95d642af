config-version: 1
root-folder: migrations
vars:
  db: {{ env_var('SHOP_DATABASE', 'SHOP') }}
