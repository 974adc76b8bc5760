-- What was owed at a date is today's balances less what has moved since, so a recent month reads
-- only recent entries.
WITH moved AS (
    SELECT CASE debit WHEN 'receivable' THEN credit ELSE debit END AS account, inside,
           amount * change_in('receivable', debit, credit, 1) AS owed
    FROM turnover_to_date(:from, :until)
), totals AS (
    SELECT (SELECT coalesce(sum(balance), 0) FROM subscribers) AS today,
           coalesce(sum(owed), 0) AS since_from,
           coalesce(sum(owed) FILTER (WHERE NOT inside), 0) AS since_until,
           coalesce(sum(owed) FILTER (WHERE inside AND account = 'opening_equity'), 0) AS brought,
           coalesce(sum(owed) FILTER (WHERE inside AND account = 'revenue'), 0) AS billed,
           coalesce(-sum(owed) FILTER (WHERE inside AND account IN ('cash', 'clearing')), 0) AS paid,
           coalesce(-sum(owed) FILTER (WHERE inside AND account = 'discounts'), 0) AS discounts,
           coalesce(-sum(owed) FILTER (WHERE inside AND account = 'write_offs'), 0) AS write_offs
    FROM moved
)
SELECT to_json(summary) FROM (
    SELECT time_text(:from) AS "from", time_text(:until) AS until,
           money_text(today - since_from, :digits) AS opening,
           money_text(brought, :digits) AS opening_balances,
           money_text(billed, :digits) AS billed,
           money_text(paid, :digits) AS collected,
           money_text(discounts, :digits) AS discounts,
           money_text(write_offs, :digits) AS write_offs,
           money_text(today - since_until, :digits) AS outstanding
    FROM totals) summary
