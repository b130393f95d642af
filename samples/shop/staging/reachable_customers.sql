CREATE OR REPLACE VIEW shop.staging.reachable_customers AS
SELECT customer_id FROM shop.raw.customers
EXCEPT
SELECT customer_id FROM shop.raw.opt_outs;
