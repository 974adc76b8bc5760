-- Each entry's balance is the one before it, plus the entry.
SELECT format('entry %s of subscriber %s shows a balance of %s, but the entry before leads to %s',
              number, subscriber_id, station_money($1, balance), station_money($1, expected))
FROM (SELECT number, subscriber_id, balance,
             lag(balance, 1, 0::bigint) OVER (PARTITION BY subscriber_id ORDER BY number)::numeric
                 + change_in('receivable', debit, credit, amount) AS expected
      FROM ledger WHERE station = $1 AND subscriber_id IS NOT NULL) entries
WHERE balance IS DISTINCT FROM expected
