-- The cash that a member holds is the sum of the entries in their cash account.
WITH posted AS (
    SELECT member_id AS id, sum(change_in('cash', debit, credit, amount)) AS total
    FROM ledger WHERE station = $1 AND 'cash' IN (debit, credit) GROUP BY 1
)
SELECT format('member %s %s, but the entries sum to %s', id,
              coalesce('holds ' || station_money($1, cash), 'does not exist'),
              station_money($1, coalesce(total, 0)))
FROM (SELECT * FROM members WHERE station = $1) m FULL JOIN posted USING (id)
WHERE cash IS DISTINCT FROM coalesce(total, 0)
