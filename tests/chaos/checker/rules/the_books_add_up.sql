SELECT s.id::text, 'owes', s.balance, 'but its entries make', coalesce(entries.total, 0)
FROM subscribers s
LEFT JOIN (SELECT station, subscriber_id AS id,
                  sum(CASE debit WHEN 'receivable' THEN amount ELSE -amount END) AS total
           FROM ledger GROUP BY 1, 2) entries USING (station, id)
WHERE s.balance <> coalesce(entries.total, 0)
UNION ALL
SELECT m.id::text, 'holds', m.cash, 'but its entries make', coalesce(entries.total, 0)
FROM members m
LEFT JOIN (SELECT station, member_id AS id,
                  sum(CASE debit WHEN 'cash' THEN amount ELSE -amount END) AS total
           FROM ledger WHERE 'cash' IN (debit, credit) GROUP BY 1, 2) entries USING (station, id)
WHERE m.cash <> coalesce(entries.total, 0)
UNION ALL
SELECT 'station ' || station, 'has', count(*), 'entries, numbered to', max(number)
FROM ledger GROUP BY station HAVING count(*) <> max(number)
