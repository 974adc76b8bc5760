-- The oldest debt is paid first, so a balance is made of the newest charges, and the part of it
-- that is at most 30 days old is the lesser of the balance and those days' charges. A charge is as
-- old as its true date. Undoing one cancels it on that date; undoing a payment charges nothing.
-- The balance at `until` is today's less what came later, so older entries are never read.
WITH edges AS MATERIALIZED (
    SELECT (day - 30)::timestamp AT TIME ZONE :zone AS day_30,
           (day - 60)::timestamp AT TIME ZONE :zone AS day_60,
           (day - 90)::timestamp AT TIME ZONE :zone AS day_90
    FROM CAST(coalesce(:until - interval '1 microsecond', now()) AT TIME ZONE :zone AS date) day
), parts (subscriber_id, owed, charged, charged_at) AS (
    SELECT id, balance, 0, NULL::timestamptz FROM subscribers WHERE balance <> 0
    UNION ALL
    SELECT subscriber_id, -change_in('receivable', debit, credit, amount), 0, NULL
    FROM ledger WHERE kind = ANY (turnover_kinds()) AND effective_at >= :until
    UNION ALL
    SELECT subscriber_id, 0, change_in('receivable', debit, credit, amount),
           CASE WHEN debit = 'revenue' THEN (SELECT occurred_at FROM ledger WHERE number = e.reverses)
                ELSE occurred_at END
    FROM ledger e
    WHERE kind = ANY (charge_kinds())
      AND (debit = 'revenue' OR credit IN ('revenue', 'opening_equity'))
      AND effective_at >= (SELECT day_90 FROM edges)
      AND effective_at < (SELECT coalesce(:until, 'infinity'))
), accounts AS (
    SELECT sum(owed) AS balance, greatest(sum(owed), 0) AS debt,
           sum(CASE WHEN charged_at >= (SELECT day_30 FROM edges) THEN charged ELSE 0 END) AS new_30,
           sum(CASE WHEN charged_at >= (SELECT day_60 FROM edges) THEN charged ELSE 0 END) AS new_60,
           sum(CASE WHEN charged_at >= (SELECT day_90 FROM edges) THEN charged ELSE 0 END) AS new_90
    FROM parts
    WHERE :subscriber_id IS NULL OR subscriber_id = :subscriber_id
    GROUP BY subscriber_id
), totals AS (
    SELECT coalesce(sum(balance), 0) AS balance, coalesce(sum(debt), 0) AS debt,
           coalesce(sum(least(debt, new_30)), 0) AS within_30,
           coalesce(sum(least(debt, new_60)), 0) AS within_60,
           coalesce(sum(least(debt, new_90)), 0) AS within_90,
           count(*) FILTER (WHERE debt > 0) AS debtors
    FROM accounts
)
SELECT to_json(report) FROM (
    SELECT time_text(:until) AS until,
           money_text(within_30, :digits) AS days_0_30,
           money_text(within_60 - within_30, :digits) AS days_31_60,
           money_text(within_90 - within_60, :digits) AS days_61_90,
           money_text(debt - within_90, :digits) AS days_over_90,
           money_text(debt, :digits) AS debt, debtors,
           money_text(debt - balance, :digits) AS credit,
           money_text(balance, :digits) AS outstanding
    FROM totals) report
