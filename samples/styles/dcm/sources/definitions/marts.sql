DEFINE DYNAMIC TABLE SHOP{{ suffix }}.MARTS.DAILY_SALES
  {{ refresh(sales_lag) }}
AS
SELECT order_date, SUM(amount) AS revenue
FROM SHOP{{ suffix }}.MARTS.PAID_ORDERS
GROUP BY order_date;

DEFINE DYNAMIC TABLE SHOP{{ suffix }}.MARTS.NEVER_ORDERED
  {{ refresh(lag='1 hour') }}
AS
SELECT customer_id FROM SHOP{{ suffix }}.RAW.CUSTOMERS
EXCEPT
SELECT customer_id FROM SHOP{{ suffix }}.MARTS.PAID_ORDERS;

DEFINE DYNAMIC TABLE SHOP{{ suffix }}.MARTS.PAID_ORDERS
  {{ refresh() }}
AS
SELECT order_id, customer_id, order_date, amount
FROM SHOP{{ suffix }}.RAW.ORDERS
WHERE status = 'paid';
