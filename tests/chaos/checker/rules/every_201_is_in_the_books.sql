-- Once, for the subscriber and the amount that the phone meant.
WITH applied AS (
    SELECT DISTINCT station, key, kind, subscriber, amount FROM outcomes WHERE status = 201
)
SELECT key, 'has', count(e.number), 'entries for its', a.kind, 'of', a.amount
FROM applied a LEFT JOIN ledger e ON (e.station, e.document_id) = (a.station, a.key)
WHERE a.kind IN ('invoice', 'payment', 'reversal')
GROUP BY a.station, key, a.kind, a.amount
HAVING count(e.number) <> 1
    OR NOT every((e.kind, e.subscriber_id::text, e.amount)
                 IS NOT DISTINCT FROM (a.kind, a.subscriber, a.amount))
