-- A close writes two entries for a subscriber, which cancel: one just inside the period, and one
-- on its boundary.
SELECT format('subscriber %s has no sound closing pair for period %s: entries %s leave %s',
              subscriber_id, document_id, string_agg(number::text, ', ' ORDER BY number),
              station_money($1, sum(change_in('receivable', debit, credit, amount))))
FROM ledger LEFT JOIN (SELECT id, until FROM periods WHERE station = $1) p ON p.id = document_id
WHERE station = $1 AND kind IN ('closing', 'opening')
GROUP BY subscriber_id, document_id
HAVING count(*) <> 2 OR sum(change_in('receivable', debit, credit, amount)) <> 0
    OR NOT bool_and('carried_forward' IN (debit, credit))
    OR count(*) FILTER (WHERE kind = 'closing' AND effective_at = until - interval '1 us') <> 1
    OR count(*) FILTER (WHERE kind = 'opening' AND effective_at = until) <> 1
