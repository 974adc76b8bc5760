-- For each subscriber of station $1 with a balance at $2: a closing entry just inside the period and
-- an opening entry at its boundary, which cancel. $3 is the period's id.
-- The balance at $2 is today's less what came later, so the cost does not grow with the history.
-- There is no join, which would be a nested loop for a station that the statistics have not seen.
WITH parts (id, today, later) AS (
    SELECT id, balance, 0 FROM subscribers WHERE station = $1 AND balance <> 0
    UNION ALL
    SELECT subscriber_id, 0, change_in('receivable', debit, credit, amount)
    FROM ledger WHERE station = $1 AND kind = ANY (turnover_kinds()) AND effective_at >= $2
), carried AS (
    SELECT id, sum(today) AS balance, sum(today - later) AS amount,
           row_number() OVER (ORDER BY id) AS place
    FROM parts GROUP BY id HAVING sum(today - later) <> 0
)
INSERT INTO ledger (station, number, kind, debit, credit, amount, balance, occurred_at,
                    effective_at, document_id, subscriber_id)
SELECT $1, (SELECT last_entry FROM stations WHERE station = $1) + 2 * place - side.before,
       side.kind,
       CASE WHEN side.change > 0 THEN 'receivable' ELSE 'carried_forward' END::account,
       CASE WHEN side.change > 0 THEN 'carried_forward' ELSE 'receivable' END::account,
       abs(amount), side.balance, side.at, side.at, $3, id
FROM (SELECT * FROM carried
      WHERE CASE WHEN greatest(abs(amount), abs(balance - amount)) > 9223372036854775807
                 THEN refuse_overflow() ELSE true END) storable,
LATERAL (VALUES ('closing', 1, -amount, balance - amount, $2 - interval '1 microsecond'),
                ('opening', 0, amount, balance, $2)) AS side (kind, before, change, balance, at)
