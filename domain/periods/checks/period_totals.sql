-- What reports read in place of a closed period's entries is the sum of those entries.
WITH ends AS (
    SELECT ARRAY(SELECT until FROM periods WHERE station = $1 ORDER BY until) AS ends
), sides AS (
    SELECT (SELECT ends FROM ends)[width_bucket(effective_at, (SELECT ends FROM ends)) + 1] AS until,
           kind, debit, credit, member_id, provider,
           count(*) AS posted, sum(amount) AS posted_amount, 0 AS kept, 0 AS kept_amount
    FROM ledger
    WHERE station = $1 AND kind NOT IN ('closing', 'opening')
      AND effective_at < (SELECT max(until) FROM periods WHERE station = $1)
    GROUP BY 1, 2, 3, 4, 5, 6
    UNION ALL
    SELECT until, kind, debit, credit, member_id, provider, 0, 0, entries, amount
    FROM period_totals WHERE station = $1
)
SELECT format('the period closed at %s keeps a total of %s in %s entries of %s, but has %s in %s',
              time_text(until), station_money($1, sum(kept_amount)), sum(kept),
              kind || concat(' by member ' || member_id, ' at ' || provider),
              station_money($1, sum(posted_amount)), sum(posted))
FROM sides GROUP BY until, kind, debit, credit, member_id, provider
HAVING (sum(kept), sum(kept_amount)) <> (sum(posted), sum(posted_amount))
