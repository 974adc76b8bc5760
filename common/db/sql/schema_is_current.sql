-- Whether the schema is later than version $1, or is that one with the functions of release $2 or a
-- later one. `release` is read through JSON because an older schema lacks the column.
SELECT EXISTS (SELECT FROM schema_migrations m
               WHERE version > $1 OR version = $1 AND (to_jsonb(m) ->> 'release')::bigint >= $2)
