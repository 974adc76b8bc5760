-- A void or a reversal and its document name each other, and it comes out of the same provider's
-- account that the money went into.
WITH documents (entry, id, kind, debit, credit, amount, subscriber_id, member_id, occurred_at,
                reversal_id, reversal_kind) AS NOT MATERIALIZED (
    @documents@
), undone AS (
    SELECT id, reversal_id FROM documents WHERE reversal_id IS NOT NULL
)
SELECT format('document %s says that it was undone by %s, but it was undone by %s',
              coalesce(undone.id, document_id), coalesce(reversal_id::text, 'nothing'),
              coalesce(r.id::text, 'nothing'))
FROM undone FULL JOIN (SELECT * FROM reversals WHERE station = $1) r ON document_id = undone.id
WHERE reversal_id IS DISTINCT FROM r.id
UNION ALL
SELECT format('entry %s is on the account of provider %L, but reverses entry %s of provider %L',
              e.number, e.provider, original.number, original.provider)
FROM ledger e,
    LATERAL (SELECT * FROM ledger WHERE station = (SELECT $1) AND number = e.reverses LIMIT 1) original
WHERE e.station = $1 AND e.reverses IS NOT NULL AND e.provider IS DISTINCT FROM original.provider
