"""Each asset's columns, as the store's own schema declares them."""

from functools import cache

import dagster as dg
import duckdb

from sqbench_pipeline.store.database import schema


def with_columns(asset: dg.AssetsDefinition) -> dg.AssetsDefinition:
    """An asset has the name of its table or view."""
    name = asset.key.path[-1]
    metadata = {
        "dagster/table_name": name,
        "dagster/column_schema": dg.TableSchema(_tables()[name]),
    }
    return asset.map_asset_specs(lambda spec: spec.merge_attributes(metadata=metadata))


@cache
def _tables() -> dict[str, list[dg.TableColumn]]:
    with duckdb.connect() as empty:
        empty.execute(schema())
        rows = empty.execute(
            """SELECT table_name, column_name, data_type, is_nullable FROM duckdb_columns()
            WHERE NOT internal ORDER BY column_index"""
        ).fetchall()
    tables: dict[str, list[dg.TableColumn]] = {}
    for table, name, kind, nullable in rows:
        column = dg.TableColumn(name, kind, constraints=dg.TableColumnConstraints(nullable))
        tables.setdefault(table, []).append(column)
    return tables
