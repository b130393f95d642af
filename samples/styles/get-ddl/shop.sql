create or replace database SHOP;

create or replace schema SHOP.MARTS;

create or replace dynamic table SHOP.MARTS.DAILY_SALES(
	ORDER_DATE,
	REVENUE
) target_lag = '10 minutes' refresh_mode = AUTO initialize = ON_CREATE warehouse = ETL_WH
 as
SELECT order_date, SUM(amount) AS revenue
FROM SHOP.MARTS.PAID_ORDERS
GROUP BY order_date;
create or replace dynamic table SHOP.MARTS.NEVER_ORDERED(
	CUSTOMER_ID
) target_lag = '1 hour' refresh_mode = AUTO initialize = ON_CREATE warehouse = ETL_WH
 as
SELECT customer_id FROM SHOP.RAW.CUSTOMERS
EXCEPT
SELECT customer_id FROM SHOP.MARTS.PAID_ORDERS;
create or replace dynamic table SHOP.MARTS.PAID_ORDERS(
	ORDER_ID,
	CUSTOMER_ID,
	ORDER_DATE,
	AMOUNT
) target_lag = 'DOWNSTREAM' refresh_mode = AUTO initialize = ON_CREATE warehouse = ETL_WH
 as
SELECT order_id, customer_id, order_date, amount
FROM SHOP.RAW.ORDERS
WHERE status = 'paid';
