# Snowflake's own driver, whose key-pair token a test compares with dtplan's. It has an environment of its own because
# conda-forge builds it and dbt for different versions of Python.
name: dtplan-connector
channels:
  - conda-forge
dependencies:
  - python=3.11
  - snowflake-connector-python
