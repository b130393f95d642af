CREATE SCHEMA IF NOT EXISTS core DATA_RETENTION_TIME_IN_DAYS = 7;

CREATE TABLE IF NOT EXISTS customers (id INT, name VARCHAR, country VARCHAR, changed_at TIMESTAMP_NTZ);
CREATE TABLE IF NOT EXISTS customer_history (id INT, country VARCHAR, action VARCHAR, recorded_at TIMESTAMP_LTZ);
CREATE TABLE IF NOT EXISTS ledger (payment_id INT, customer_id INT, cents INT, paid_on DATE);

CREATE STREAM IF NOT EXISTS customer_changes ON TABLE customers;

CREATE OR REPLACE PROCEDURE record_changes() RETURNS VARCHAR LANGUAGE SQL EXECUTE AS OWNER AS
$$
BEGIN
  INSERT INTO customer_history
  SELECT id, country, METADATA$ACTION, CURRENT_TIMESTAMP() FROM customer_changes;
  RETURN 'recorded ' || SQLROWCOUNT;
END;
$$;
