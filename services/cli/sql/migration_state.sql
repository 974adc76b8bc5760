SELECT (SELECT count(*) FROM schema_migrations), getdatabaseencoding()::text
