-- Closes station $1 until $2, and keeps the period's totals and the voucher gaps for the reports.
WITH totalled AS (
    INSERT INTO period_totals (station, until, kind, debit, credit, member_id, provider, entries, amount)
    SELECT $1, $2, kind, debit, credit, member_id, provider, count(*), sum(amount)
    FROM ledger
    WHERE station = $1 AND kind = ANY (turnover_kinds()) AND effective_at < $2
      AND effective_at >= (SELECT coalesce(closed_until, '-infinity') FROM stations WHERE station = $1)
    GROUP BY kind, debit, credit, member_id, provider
), outdated AS (
    DELETE FROM gaps_at_close WHERE station = $1
), gaps AS (
    INSERT INTO gaps_at_close (station, member_id, previous, next)
    SELECT station, id, previous, next FROM members, voucher_gaps(station, id) WHERE station = $1
)
UPDATE stations
SET closed_until = $2,
    last_entry = coalesce((SELECT max(number) FROM ledger WHERE station = $1), 0)
WHERE station = $1
