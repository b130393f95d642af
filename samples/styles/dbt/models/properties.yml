sources:
  - name: raw
    tables:
      - name: orders
      - name: customers

models:
  - name: never_ordered
    config:
      target_lag: 1 hour
