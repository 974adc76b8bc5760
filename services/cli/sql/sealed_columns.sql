-- For each column of secrets, a statement that reads a station's and one that replaces a row's.
SELECT attrelid::regclass || '.' || attname,
       format('SELECT id, %2$I FROM %1$s WHERE station = $1 AND %2$I IS NOT NULL',
              attrelid::regclass, attname),
       format('UPDATE %s SET %I = decode($3, ''base64'') WHERE station = $1 AND id = $2',
              attrelid::regclass, attname)
FROM pg_attribute
WHERE attrelid IN ('provider_accounts'::regclass, 'webhooks'::regclass)
  AND atttypid = 'bytea'::regtype AND NOT attisdropped
ORDER BY attrelid, attnum
