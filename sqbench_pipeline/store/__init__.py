"""The evidence: an fsynced journal, folded into DuckDB."""
