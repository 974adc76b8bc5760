-- For each row's first key, and its account number's digest or else its serial's: the key to use,
-- and the subscriber if the books have them, with what their import answered.
SELECT k.key, s.id, s.name, s.phone, s.opening_balance, CASE WHEN s.id = k.key THEN k.answer END
FROM row_keys($1, 'subscriber.add') k
JOIN unnest($2, $3) WITH ORDINALITY AS listed (account, serial, place) USING (place)
LEFT JOIN LATERAL (
    (SELECT * FROM subscribers WHERE account_digest = listed.account)
    UNION ALL
    (SELECT * FROM subscribers WHERE k.answer IS NOT NULL AND id = k.key)
    UNION ALL
    (SELECT * FROM subscribers
     WHERE listed.serial IS NOT NULL
       AND id = (SELECT subscriber_id FROM meters WHERE serial_digest = listed.serial AND in_service))
    LIMIT 1) s ON true
ORDER BY place
