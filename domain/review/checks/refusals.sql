-- A refusal is in the review queue and has moved no money under its key. Its voucher is in the books
-- if and only if it was posted or entered again.
WITH refused AS (
    SELECT id, code FROM receipts WHERE station = $1 AND code IS NOT NULL
), queue AS (
    SELECT id, code, payment_id FROM refusals
    WHERE station = $1 AND operation NOT IN ('provider.review', 'recovery.review')
), settled AS (
    SELECT id AS first_id, payment_id FROM queue WHERE payment_id IS NOT NULL
)
SELECT format('operation %s has %s in its receipt, but %s in the review queue', id,
              coalesce(refused.code, 'no refusal'), coalesce(queue.code, 'no item'))
FROM refused FULL JOIN queue USING (id) WHERE refused.code IS DISTINCT FROM queue.code
UNION ALL
SELECT format('operation %s was refused with %s, but posted %s in entry %s',
              id, code, station_money($1, amount), number)
FROM refused JOIN ledger ON station = $1 AND document_id = id
UNION ALL
SELECT CASE WHEN id IS NULL THEN format('refusal %s is settled, but by no payment', first_id)
            ELSE format('payment %s settles refusal %s, which does not say so', id, replaces) END
FROM settled FULL JOIN (SELECT id, replaces FROM payments
                        WHERE station = $1 AND replaces IS NOT NULL) p ON replaces = first_id AND id = payment_id
WHERE first_id IS DISTINCT FROM replaces
