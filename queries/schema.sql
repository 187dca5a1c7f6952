-- Every view and column, with its meaning.
SELECT table_name AS view, column_name AS column, data_type AS type, comment
FROM duckdb_columns()
WHERE schema_name = 'main' AND NOT internal
ORDER BY table_name, column_index;
