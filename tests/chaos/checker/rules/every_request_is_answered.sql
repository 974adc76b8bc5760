-- A phone gives up only on `stop`, so a request that ends otherwise was told to stop in error.
SELECT key, 'was left at', max(status), max(code)
FROM answers
GROUP BY station, key, meant = 'IDEMPOTENCY_KEY_REUSED'
HAVING NOT bool_or(final OR status = 202)
