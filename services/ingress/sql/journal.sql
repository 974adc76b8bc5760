-- The entries after $1 and through $2 that are dated from $3 until $4. A close's pair cancels and is
-- left out.
WITH holders AS MATERIALIZED (SELECT * FROM cash_account_names())
SELECT e.number, e.effective_at, e.kind::text, e.debit, e.credit, e.amount, e.document_id,
       e.subscriber_id, s.account_number, s.name, holders.name, coalesce(e.provider, 'unnamed')
FROM (SELECT * FROM ledger WHERE number > $1 AND number <= $2 OFFSET 0) e
LEFT JOIN LATERAL (SELECT account_number, name FROM subscribers WHERE id = e.subscriber_id LIMIT 1) s
    ON true
LEFT JOIN holders ON holders.id = e.member_id
WHERE 'carried_forward' NOT IN (debit, credit) AND effective_at >= $3 AND effective_at < $4
ORDER BY e.number
