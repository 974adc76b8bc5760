-- Refunds too. No entry in a provider's clearing account lacks its charge, and each payment is
-- charged at most once.
WITH booked AS (
    SELECT e.provider, e.kind::text COLLATE "default" AS kind, p.provider_reference AS reference, e.amount
    FROM ledger e
    LEFT JOIN ledger original ON (original.station, original.number) = (e.station, e.reverses)
    LEFT JOIN payments p
        ON (p.station, p.id) = (e.station, coalesce(original.document_id, e.document_id))
    WHERE 'clearing' IN (e.debit, e.credit)
), both_sides AS (
    SELECT *, 1 AS moved, 0 AS entered FROM charges
    UNION ALL
    SELECT *, 0, 1 FROM booked
)
SELECT reference, provider, kind, 'of', amount, 'happened', sum(moved), 'times, and has',
       sum(entered), 'entries'
FROM both_sides
GROUP BY provider, kind, reference, amount
HAVING sum(moved) <> 1 OR sum(entered) <> 1
