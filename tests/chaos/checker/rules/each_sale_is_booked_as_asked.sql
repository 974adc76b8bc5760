-- A provider payment that succeeded has one entry, for the subscriber and the amount that the phone
-- gave, and any other has none. Only a MoMo order, which cannot be cancelled, may be left unknown.
WITH asked AS (
    SELECT DISTINCT station, key, subscriber, amount FROM outcomes WHERE kind = 'charge' AND status = 201
)
SELECT key, 'is', p.state, 'with', count(e.number), 'entries, of', sum(e.amount), 'for', a.amount
FROM asked a
LEFT JOIN provider_payments p ON (p.station, p.id) = (a.station, a.key)
LEFT JOIN provider_attempts attempt ON (attempt.station, attempt.id) = (p.station, p.attempt_id)
LEFT JOIN ledger e ON (e.station, e.document_id) = (a.station, a.key)
GROUP BY a.station, key, a.amount, p.state, attempt.provider
HAVING CASE WHEN p.state IN ('succeeded', 'refunded')
            THEN count(e.number) <> 1
                 OR NOT every((e.subscriber_id::text, e.amount) = (a.subscriber, a.amount))
            WHEN p.state = 'failed' OR p.state = 'outcome_unknown' AND attempt.provider = 'mtn_momo'
            THEN count(e.number) <> 0
            ELSE true END
