-- For each subscriber of station $1 with a balance at $2: a closing entry just inside the period and
-- an opening entry at its boundary, which cancel. $3 is the period's id.
-- The balance at $2 is today's less what came later, so the cost does not grow with the history.
WITH later AS (
    SELECT subscriber_id, sum(CASE debit WHEN 'receivable' THEN amount ELSE -amount END) AS amount
    FROM ledger
    WHERE station = $1 AND effective_at >= $2
      AND kind IN ('opening_balance', 'invoice', 'void', 'payment', 'reversal', 'discount',
                   'write_off', 'fee', 'adjustment_reversal')
    GROUP BY subscriber_id
), carried AS (
    SELECT s.id, s.balance, s.balance - coalesce(later.amount, 0) AS amount,
           row_number() OVER (ORDER BY s.id) AS place
    FROM subscribers s
    LEFT JOIN later ON later.subscriber_id = s.id
    WHERE s.station = $1 AND s.balance <> coalesce(later.amount, 0)
)
INSERT INTO ledger (station, number, kind, debit, credit, amount, balance, occurred_at,
                    effective_at, document_id, subscriber_id)
SELECT $1, (SELECT last_entry FROM stations WHERE station = $1) + 2 * place - side.before,
       side.kind,
       CASE WHEN side.change > 0 THEN 'receivable' ELSE 'carried_forward' END::account,
       CASE WHEN side.change > 0 THEN 'carried_forward' ELSE 'receivable' END::account,
       abs(amount), side.balance, side.at, side.at, $3, id
FROM carried,
LATERAL (VALUES ('closing', 1, -amount, balance - amount, $2 - interval '1 microsecond'),
                ('opening', 0, amount, balance, $2)) AS side (kind, before, change, balance, at)
