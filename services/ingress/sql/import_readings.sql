-- For each row's first key and the digests of its serial and account number: a struct meter_state.
WITH in_force AS MATERIALIZED (
    SELECT subscriber_id FROM tariffs
    WHERE effective_from <= now() AND coalesce(effective_until, 'infinity') > now()
)
SELECT k.key, m.id, k.answer IS NOT NULL, coalesce(m.several, false),
       listed.account IS NOT NULL AND listed.account IS DISTINCT FROM s.account_digest,
       coalesce(s.archived, false),
       EXISTS (SELECT FROM in_force WHERE subscriber_id IS NULL)
           OR coalesce(m.subscriber_id IN (TABLE in_force), false),
       coalesce(m.reading, 0), coalesce(m.multiplier, 0), coalesce(m.digits, 0),
       coalesce((SELECT read_at FROM invoices WHERE id = m.last_invoice_id AND meter_id = m.id),
                'epoch'),
       coalesce((SELECT reversal_id IS NOT NULL AND meter_id = m.id FROM invoices
                 WHERE k.answer IS NOT NULL AND id = k.key), false)
FROM row_keys($1, 'invoice.issue') k
JOIN unnest($2, $3) WITH ORDINALITY AS listed (serial, account, place) USING (place)
LEFT JOIN LATERAL (
    (SELECT *, false AS several FROM meters WHERE serial_digest = listed.serial AND in_service)
    UNION ALL
    (SELECT *, count(*) OVER () > 1 FROM (
         SELECT * FROM meters
         WHERE listed.serial IS NULL AND in_service
           AND subscriber_id = (SELECT id FROM subscribers WHERE account_digest = listed.account)
         LIMIT 2) first_two)
    LIMIT 1) m ON true
LEFT JOIN LATERAL (SELECT * FROM subscribers WHERE id = m.subscriber_id LIMIT 1) s ON true
ORDER BY place
