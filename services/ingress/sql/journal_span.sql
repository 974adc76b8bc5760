-- The currency; the numbers just before the first entry dated from $1 and at the last dated until $2;
-- and the station's last.
SELECT currency, coalesce(first - 1, last_entry), coalesce(last, 0), last_entry
FROM stations, (SELECT min(number), max(number) FILTER (WHERE effective_at < $2) FROM ledger
                WHERE kind = ANY (turnover_kinds()) AND effective_at >= $1) span (first, last)
