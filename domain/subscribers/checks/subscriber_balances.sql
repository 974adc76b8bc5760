-- A subscriber's balance is the sum of the entries, and the opening balance that of its own entry.
WITH posted AS (
    SELECT subscriber_id AS id, sum(change_in('receivable', debit, credit, amount)) AS balance,
           sum(change_in('receivable', debit, credit, amount))
               FILTER (WHERE kind = 'opening_balance') AS opening
    FROM ledger WHERE station = $1 AND subscriber_id IS NOT NULL GROUP BY 1
)
SELECT CASE WHEN s.id IS NULL THEN format('subscriber %s has entries but does not exist', id)
            WHEN s.balance <> coalesce(posted.balance, 0)
            THEN format('subscriber %s has a balance of %s, but the entries sum to %s', id,
                        station_money($1, s.balance), station_money($1, coalesce(posted.balance, 0)))
            ELSE format('subscriber %s has an opening balance of %s, but %s was posted', id,
                        station_money($1, opening_balance), station_money($1, coalesce(opening, 0)))
       END
FROM (SELECT * FROM subscribers WHERE station = $1) s FULL JOIN posted USING (id)
WHERE (s.balance, opening_balance)
      IS DISTINCT FROM (coalesce(posted.balance, 0), coalesce(opening, 0))
