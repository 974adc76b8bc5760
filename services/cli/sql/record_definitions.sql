UPDATE schema_migrations SET release = $2, checksum = $3 WHERE version = $1
