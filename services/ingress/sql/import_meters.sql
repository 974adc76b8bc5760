-- For each row's first key, serial's digest and subscriber: the key to use, and the meter if it was
-- imported before or is in service.
SELECT k.key, m.subscriber_id, m.initial_reading, m.reading, coalesce(m.digits, 0), m.multiplier,
       coalesce((SELECT archived FROM subscribers WHERE m.id IS NULL AND id = listed.owner), false)
FROM row_keys($1, 'meter.add') k
JOIN unnest($2, $3) WITH ORDINALITY AS listed (serial, owner, place) USING (place)
LEFT JOIN LATERAL (
    (SELECT * FROM meters WHERE k.answer IS NOT NULL AND id = k.key)
    UNION ALL
    (SELECT * FROM meters WHERE serial_digest = listed.serial AND in_service)
    LIMIT 1) m ON true
ORDER BY place
