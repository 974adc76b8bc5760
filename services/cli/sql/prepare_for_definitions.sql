-- The latest migration's row says which definitions were applied on top of it: the
-- release_number of the program, and their checksum.
ALTER TABLE schema_migrations ADD IF NOT EXISTS release bigint, ADD IF NOT EXISTS checksum text
