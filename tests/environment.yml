# The black-box tests, the benchmark, and the independent implementations that they compare with.
name: dtplan-tools
channels:
  - conda-forge
dependencies:
  - python=3.10
  - pytest
  - pytest-xdist
  - ruff
  - mypy
  - shellcheck
  - sqlglot=28.10.1
  - jinja2
  - dbt-core=1.11.7
  - nodejs=22
  - python-duckdb
  - pre-commit
  - actionlint
  - croniter
  - cryptography
  - jsonschema
  - pip
  - fish
  - zsh
  - groff
  - nvim>=0.11
