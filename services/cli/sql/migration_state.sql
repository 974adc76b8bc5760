-- How many migrations are applied, the encoding, and whether the definitions are due, for a program
-- with $1 migrations, of release $2, whose definitions have the checksum $3. Those of a later schema
-- or release are left alone. The last two are read through JSON because an older schema lacks them.
SELECT count(*), getdatabaseencoding()::text,
       NOT coalesce(bool_or(version > $1 OR version = $1 AND (
           string_to_array(to_jsonb(m) ->> 'release', '.')::integer[]
               > string_to_array($2, '.')::integer[]
           OR to_jsonb(m) ->> 'release' = $2 AND to_jsonb(m) ->> 'checksum' = $3)), false)
FROM schema_migrations m
