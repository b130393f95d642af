SELECT order_id, customer_id, order_date, amount
FROM {{ source('raw', 'orders') }}
WHERE {{ is_paid() }}
