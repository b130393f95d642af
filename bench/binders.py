"""Peers that bind names as well as parse. `binders.py prepare PROJECT FOLDER` comes first, and `binders.py PEER FOLDER` is timed."""

import json
import sys
from graphlib import TopologicalSorter
from pathlib import Path


def prepare(project: Path, scratch: Path) -> None:
    """The statements for sqlglot and for DuckDB, each after those that it reads. None of this is timed."""
    import duckdb
    import sqlglot
    from sqlglot import exp

    statements: dict[str, exp.Expression] = {}
    order: TopologicalSorter[str] = TopologicalSorter()
    for file in sorted(project.rglob("*.sql")):
        for create in sqlglot.parse(file.read_text(), read="snowflake"):
            assert isinstance(create, exp.Create), file
            name, *read = (f"{table.db}.{table.name}" for table in create.find_all(exp.Table, bfs=False) if table.db)
            statements[name] = create
            order.add(name, *read)
    ordered = [statements[name] for name in order.static_order()]

    def for_duckdb(query: exp.Expression) -> str:
        query = query.copy()
        # DuckDB has no FLATTEN, and json_each is its nearest.
        for lateral in list(query.find_all(exp.Lateral)):
            source = lateral.this.this.expression.sql("duckdb")
            rows = f"SELECT * FROM LATERAL (SELECT key AS index, value FROM json_each({source})) AS {lateral.alias}"
            lateral.replace(sqlglot.parse_one(rows, read="duckdb").args["from_"].this)
        return query.sql("duckdb")

    (scratch / "sqlglot.json").write_text(json.dumps([create.sql("snowflake") for create in ordered]))
    # Each view reads empty tables. Over other views, DuckDB would bind those again and take three times as long.
    tables = [f"CREATE SCHEMA {schema}" for schema in sorted({name.split(".")[0] for name in statements})]
    views = []
    for create in ordered:
        if create.expression:
            query = for_duckdb(create.expression)
            tables.append(f"CREATE TABLE {create.this.sql('duckdb')} AS {query} WITH NO DATA")
            views.append(f"CREATE TEMP VIEW {create.this.name} AS {query}")
        else:
            tables.append(create.sql("duckdb").replace(" VARIANT", " JSON"))
    with duckdb.connect(scratch / "tables.duckdb") as database:
        database.execute(f"BEGIN; {';'.join(tables)}; COMMIT")
    (scratch / "duckdb.json").write_text(json.dumps(views))


def bind_with_duckdb(statements: list[str], scratch: Path) -> None:
    import duckdb

    duckdb.connect(scratch / "tables.duckdb", read_only=True).execute(f"BEGIN; {';'.join(statements)}; COMMIT")


def bind_with_sqlglot(statements: list[str]) -> None:
    import sqlglot
    from sqlglot import exp
    from sqlglot.optimizer.annotate_types import annotate_types
    from sqlglot.optimizer.qualify import qualify

    schema = sqlglot.MappingSchema(dialect="snowflake")
    for statement in statements:
        create = sqlglot.parse_one(statement, read="snowflake")
        if create.expression:
            query = qualify(create.expression, dialect="snowflake", schema=schema)
            typed = annotate_types(query, schema=schema, dialect="snowflake")
            assert isinstance(typed, exp.Query)
            schema.add_table(create.this, {column.alias_or_name: column.type for column in typed.selects})
        else:
            columns = create.find_all(exp.ColumnDef)
            schema.add_table(create.this.this, {column.name: column.args["kind"] for column in columns})


if __name__ == "__main__":
    job, folder = sys.argv[1], Path(sys.argv[-1])
    if job == "prepare":
        prepare(Path(sys.argv[2]), folder)
    else:
        prepared = json.loads((folder / f"{job}.json").read_text())
        bind_with_duckdb(prepared, folder) if job == "duckdb" else bind_with_sqlglot(prepared)
