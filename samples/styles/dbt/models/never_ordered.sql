SELECT customer_id FROM {{ source('raw', 'customers') }}
EXCEPT
SELECT customer_id FROM {{ ref('paid_orders') }}
