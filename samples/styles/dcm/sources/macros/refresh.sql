{% macro refresh(lag='DOWNSTREAM') -%}
  TARGET_LAG = '{{ lag }}' WAREHOUSE = ETL_WH
{%- endmacro %}
