USE SCHEMA shop.raw;

CREATE TABLE IF NOT EXISTS orders (
  order_id NUMBER, customer_id NUMBER, status VARCHAR, channel VARCHAR, payload VARIANT,
  ordered_at TIMESTAMP_NTZ, loaded_at TIMESTAMP_NTZ
);

CREATE TABLE IF NOT EXISTS customers (
  customer_id NUMBER, email VARCHAR, country VARCHAR, signed_up_at TIMESTAMP_NTZ, is_deleted BOOLEAN
);

CREATE TABLE IF NOT EXISTS products (
  sku VARCHAR, title VARCHAR, category VARCHAR, unit_cost NUMBER(10, 2)
);

CREATE TABLE IF NOT EXISTS shipments (
  shipment_id NUMBER, order_id NUMBER, carrier VARCHAR, shipped_at TIMESTAMP_NTZ, delivered_at TIMESTAMP_NTZ
);

CREATE TABLE IF NOT EXISTS stock_movements (
  sku VARCHAR, depot VARCHAR, quantity NUMBER, moved_at TIMESTAMP_NTZ
);

CREATE TABLE IF NOT EXISTS web_events (
  session_id VARCHAR, customer_id NUMBER, event VARIANT, occurred_at TIMESTAMP_NTZ
);

CREATE TABLE IF NOT EXISTS opt_outs (
  customer_id NUMBER, opted_out_at TIMESTAMP_NTZ
);
