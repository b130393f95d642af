CREATE SCHEMA IF NOT EXISTS marts;

CREATE OR ALTER DYNAMIC TABLE customer_payments TARGET_LAG = DOWNSTREAM WAREHOUSE = etl_wh REFRESH_MODE = ADAPTIVE AS
SELECT l.payment_id, l.cents, l.paid_on, c.country
FROM core.ledger l
JOIN core.customers c ON c.id = l.customer_id;

CREATE OR ALTER DYNAMIC TABLE daily_revenue TARGET_LAG = '1 hour' WAREHOUSE = etl_wh REFRESH_MODE = ADAPTIVE AS
SELECT paid_on, country, SUM(cents) AS cents
FROM customer_payments
GROUP BY paid_on, country;
