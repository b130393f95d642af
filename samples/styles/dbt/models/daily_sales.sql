{{ config(target_lag='10 minutes') }}

SELECT order_date, SUM(amount) AS revenue
FROM {{ ref('paid_orders') }}
GROUP BY order_date
