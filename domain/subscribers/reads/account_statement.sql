-- By date, so a late entry sits where it belongs. A close's pair cancels and is left out.
-- OFFSET 0 keeps the dates from tempting the planner off the subscriber's index.
WITH history AS (
    SELECT e, number, effective_at, change, effective_at >= coalesce(:from, '-infinity') AS shown,
           sum(change) OVER (ORDER BY effective_at, number) AS running
    FROM (SELECT e, e.* FROM ledger e WHERE subscriber_id = :id OFFSET 0) own,
        change_in('receivable', debit, credit, amount) change
    WHERE kind = ANY (turnover_kinds()) AND (:until IS NULL OR effective_at < :until)
)
SELECT to_json(statement) FROM (
    SELECT subscriber_json(s, :digits) AS subscriber,
           time_text(:from) AS "from", time_text(:until) AS until, totals.*,
           ARRAY(SELECT entry_json(e, running, :digits) FROM history
                 WHERE shown ORDER BY effective_at, number) AS items
    FROM subscribers s, (
        SELECT money_text(coalesce(sum(change) FILTER (WHERE NOT shown), 0), :digits) AS opening,
               money_text(coalesce(sum(change) FILTER (WHERE shown AND change > 0), 0), :digits)
                   AS debits,
               money_text(coalesce(-sum(change) FILTER (WHERE shown AND change < 0), 0), :digits)
                   AS credits,
               money_text(coalesce(sum(change), 0), :digits) AS closing
        FROM history) totals
    WHERE s.id = :id) statement
