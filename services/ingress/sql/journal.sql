-- The entries after $1 and through $2 that are dated from $3 until $4. A close's pair cancels and is
-- left out.
SELECT e.number, e.effective_at, e.kind::text, e.debit, e.credit, e.amount, e.document_id,
       e.subscriber_id, s.account_number, s.name,
       CASE WHEN 'cash' IN (debit, credit) THEN (SELECT cash_account_names()) ->> e.member_id::text END,
       coalesce(e.provider, 'unnamed')
FROM (SELECT * FROM ledger WHERE number > $1 AND number <= $2 ORDER BY number OFFSET 0) e
LEFT JOIN LATERAL (SELECT account_number, name FROM subscribers WHERE id = e.subscriber_id LIMIT 1) s
    ON true
WHERE 'carried_forward' NOT IN (debit, credit) AND effective_at >= $3 AND effective_at < $4
ORDER BY e.number
