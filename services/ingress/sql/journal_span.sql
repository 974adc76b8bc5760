-- The currency, and the numbers just before and at the end of the entries dated from $1 until $2.
SELECT (SELECT currency FROM stations), coalesce(min(number) - 1, 0), coalesce(max(number), 0)
FROM ledger
WHERE kind = ANY (turnover_kinds()) AND effective_at >= $1 AND effective_at < $2
