-- The latest migration's row says which definitions were applied on top of it.
ALTER TABLE schema_migrations ADD IF NOT EXISTS release text, ADD IF NOT EXISTS checksum text
