USE SCHEMA core;

CREATE OR ALTER TASK load_customers WAREHOUSE = etl_wh SCHEDULE = '15 MINUTES' ERROR_INTEGRATION = oncall_queue AS
COPY INTO raw.customer_events FROM @raw.inbox/customers/ MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;

CREATE OR ALTER TASK apply_customers WAREHOUSE = etl_wh AFTER load_customers
WHEN SYSTEM$STREAM_HAS_DATA('raw.customer_events_new') AS
MERGE INTO customers c
USING (SELECT id, name, country, changed_at FROM raw.customer_events_new
       QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY changed_at DESC) = 1) e
ON c.id = e.id
WHEN MATCHED AND e.changed_at > c.changed_at THEN
  UPDATE SET name = e.name, country = e.country, changed_at = e.changed_at
WHEN NOT MATCHED THEN
  INSERT (id, name, country, changed_at) VALUES (e.id, e.name, e.country, e.changed_at);

CREATE OR ALTER TASK record_history WAREHOUSE = etl_wh AFTER apply_customers
WHEN SYSTEM$STREAM_HAS_DATA('customer_changes') AS
CALL record_changes();

CREATE OR ALTER TASK post_payments WAREHOUSE = etl_wh SCHEDULE = '5 MINUTES' ERROR_INTEGRATION = oncall_queue
WHEN SYSTEM$STREAM_HAS_DATA('raw.payments_new') AS
INSERT INTO ledger SELECT id, customer_id, cents, paid_on FROM raw.payments_new WHERE cents <> 0;

CREATE OR ALTER TASK export_payments SCHEDULE = 'USING CRON 0 6 * * * UTC' ERROR_INTEGRATION = oncall_queue
WHEN SYSTEM$STREAM_HAS_DATA('raw.payments_new') AS
COPY INTO @raw.outbox/payments/ FROM (SELECT id, cents, paid_on FROM raw.payments_new) INCLUDE_QUERY_ID = TRUE;

SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('load_customers');
ALTER TASK post_payments RESUME;
ALTER TASK export_payments RESUME;
