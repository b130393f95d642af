"""Runs dbt Core with no warehouse. `dbt parse` never connects, so an adapter that can do nothing is enough."""

import os
from pathlib import Path

ADAPTER = """
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from dbt.adapters.base import AdapterPlugin, BaseRelation
from dbt.adapters.contracts.connection import Credentials
from dbt.adapters.contracts.relation import Policy
from dbt.adapters.sql import SQLAdapter, SQLConnectionManager

@dataclass
class Profile(Credentials):
    warehouse: str = ""
    type = property(lambda self: "snowflake")
    unique_field = property(lambda self: "offline")
    def _connection_keys(self):
        return ("database", "schema", "warehouse")

@dataclass(frozen=True, eq=False, repr=False)
class Relation(BaseRelation):
    quote_policy: Policy = field(default_factory=lambda: Policy(False, False, False))

class Connections(SQLConnectionManager):
    TYPE = "snowflake"
    def exception_handler(self, sql):
        return nullcontext()

class Adapter(SQLAdapter):
    ConnectionManager = Connections
    Relation = Relation
    date_function = classmethod(lambda cls: "current_timestamp()")
    is_cancelable = classmethod(lambda cls: False)

Connections.__abstractmethods__ = Adapter.__abstractmethods__ = frozenset()
Plugin = AdapterPlugin(Adapter, Profile, str(Path(__file__).parent), project_name="dbt_snowflake")
"""

PROFILES = """
shop:
  target: prod
  outputs:
    prod: {type: snowflake, database: shop, schema: analytics, warehouse: etl_wh}
    dev: {type: snowflake, database: sandbox, schema: ada, warehouse: dev_wh}
"""

PARSE = ["dbt", "--quiet", "parse", "--no-partial-parse"]
COMPILE = ["dbt", "--quiet", "--no-populate-cache", "compile", "--no-introspect"]


def environment(scratch: Path) -> dict[str, str]:
    """Writes the adapter under `scratch`, and gives the environment in which dbt finds it and reports to nobody."""
    package = scratch / "adapter/dbt/adapters/snowflake"
    package.mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").write_text(ADAPTER)
    (package / "__version__.py").write_text('version = "1.11.0"\n')
    (package / "dbt_project.yml").write_text("name: dbt_snowflake\nversion: 1.0.0\nconfig-version: 2\n")
    return {
        **os.environ,
        "PYTHONPATH": str(scratch / "adapter"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DO_NOT_TRACK": "1",
    }
