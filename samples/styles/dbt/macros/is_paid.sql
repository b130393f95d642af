{% macro is_paid(column='status') -%}
  {{ column }} = 'paid'
{%- endmacro %}
