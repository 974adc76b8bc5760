-- Each document has the one entry that it calls for, and each entry has its document.
WITH documents (entry, id, kind, debit, credit, amount, subscriber_id, member_id, occurred_at,
                reversal_id, reversal_kind) AS NOT MATERIALIZED (
    @documents@
), expected AS (
    SELECT entry AS number, id, kind, debit, credit, amount, subscriber_id, member_id,
           NULL::bigint AS reverses
    FROM documents
    UNION ALL
    SELECT r.entry, r.id, reversal_kind, credit, debit, amount, subscriber_id, d.member_id, d.entry
    FROM reversals r JOIN documents d ON d.id = r.document_id
    WHERE r.station = $1 AND d.reversal_id IS NOT NULL
), posted AS (
    SELECT number, document_id AS id, kind::text COLLATE "default", debit, credit, amount,
           subscriber_id, member_id, reverses
    FROM ledger WHERE station = $1 AND kind NOT IN ('opening_balance', 'closing', 'opening')
), faults AS (
    SELECT number, posted, expected FROM posted FULL JOIN expected USING (number)
    WHERE (posted.*) IS DISTINCT FROM (expected.*)
)
SELECT format('entry %s is %s, but the documents call for %s', number, told[1], told[2])
FROM faults, LATERAL (SELECT ARRAY(
    SELECT coalesce(kind || ' ' || id || ' of ' || station_money($1, amount)
                    || concat(' (debit ', debit, ', credit ', credit, ', subscriber ' || subscriber_id,
                              ', member ' || member_id, ', reversing entry ' || reverses, ')'),
                    'nothing')
    FROM (SELECT (posted).* UNION ALL SELECT (expected).*) side)) sides (told)
UNION ALL
SELECT format('entry %s is an opening balance of %s, but not between subscriber %s and opening equity',
              number, station_money($1, amount), document_id)
FROM ledger
WHERE station = $1 AND kind = 'opening_balance'
  AND (subscriber_id IS DISTINCT FROM document_id OR 'opening_equity' NOT IN (debit, credit))
