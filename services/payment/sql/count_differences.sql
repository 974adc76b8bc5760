-- In each account's latest statement, while it is fresh.
SELECT count(*)
FROM (SELECT DISTINCT ON (station, provider) station, public_id FROM statements
      WHERE received_at > now() - interval '40 days' ORDER BY station, provider, event DESC) latest,
     compare_statement(station, public_id)
WHERE result <> 'matched'
