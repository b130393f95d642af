resource "snowflake_dynamic_table" "paid_orders" {
  database  = var.database
  schema    = "MARTS"
  name      = "PAID_ORDERS"
  warehouse = local.warehouse
  target_lag {
    downstream = true
  }
  query = <<-SQL
    SELECT order_id, customer_id, order_date, amount
    FROM ${var.database}.RAW.ORDERS
    WHERE status = 'paid'
  SQL
}

resource "snowflake_dynamic_table" "daily_sales" {
  database  = var.database
  schema    = "MARTS"
  name      = "DAILY_SALES"
  warehouse = local.warehouse
  target_lag {
    maximum_duration = "10 minutes"
  }
  query = <<-SQL
    SELECT order_date, SUM(amount) AS revenue
    FROM ${snowflake_dynamic_table.paid_orders.fully_qualified_name}
    GROUP BY order_date
  SQL
}

resource "snowflake_execute" "never_ordered" {
  execute = <<-SQL
    CREATE DYNAMIC TABLE ${var.database}.MARTS.NEVER_ORDERED
      TARGET_LAG = '1 hour'
      WAREHOUSE = ${local.warehouse}
    AS
    SELECT customer_id FROM ${var.database}.RAW.CUSTOMERS
    EXCEPT
    SELECT customer_id FROM ${var.database}.MARTS.PAID_ORDERS;
  SQL
  revert  = "DROP DYNAMIC TABLE ${var.database}.MARTS.NEVER_ORDERED"
}
