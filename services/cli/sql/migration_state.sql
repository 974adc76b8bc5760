-- How many migrations are applied, the encoding, and whether the definitions are due, for a program
-- with $1 migrations, of release $2, whose definitions have the checksum $3. Those of a later schema
-- or release are left alone. Two columns are read through JSON because an older schema lacks them.
SELECT count(*), getdatabaseencoding()::text,
       bool_or(version > $1
               OR version = $1 AND (d.release > $2 OR d.release = $2 AND d.checksum = $3)) IS NOT TRUE
FROM schema_migrations m, jsonb_to_record(to_jsonb(m)) d (release bigint, checksum text)
