-- The currency, and the numbers just before and at the end of the entries dated from $1 until $2.
-- Then what the balances at $1 need: the station's last entry, its last close by $1, and the same two
-- numbers for that close's opening entries with all that is dated between it and $1.
WITH closed AS (SELECT coalesce(max(until), 'epoch') AS at FROM periods WHERE until <= $1)
SELECT currency, inside.*, last_entry, at, earlier.*
FROM stations, closed,
    (SELECT coalesce(min(number) - 1, 0), coalesce(max(number), 0) FROM (
         SELECT number FROM ledger
         WHERE kind = ANY (turnover_kinds()) AND effective_at >= $1 AND effective_at < $2
         OFFSET 0 -- or the least and the greatest are sought from the two ends of the whole ledger
     ) entries) inside,
    (SELECT coalesce(min(number) - 1, 0), coalesce(max(number), 0) FROM (
         SELECT number FROM ledger WHERE kind = 'opening' AND effective_at = (TABLE closed)
         UNION ALL
         SELECT number FROM ledger
         WHERE kind = ANY (turnover_kinds()) AND effective_at >= (TABLE closed) AND effective_at < $1
     ) entries) earlier
