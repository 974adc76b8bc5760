-- A message moves forwards, and stops at a final state. The one way back, to `waiting`, is open
-- only to the attempt that claimed it, so writing this twice cannot free a later attempt's claim.
-- Rows are locked in order, so that two instances cannot deadlock.
WITH outcome AS MATERIALIZED (
    SELECT DISTINCT ON (id) id, state::gateway_state, reason, attempt, retry_at
    FROM unnest($1, $2, $3, $4, $5) WITH ORDINALITY AS o (id, state, reason, attempt, retry_at, place)
    ORDER BY id, o.state::gateway_state < 'delivered', o.state = 'waiting', place
)
UPDATE gateway_messages m
SET state = o.state, reason = o.reason, due_at = o.retry_at, unreported = o.state <> 'waiting',
    recipient = CASE o.state WHEN 'waiting' THEN m.recipient END,
    text = CASE o.state WHEN 'waiting' THEN m.text END
FROM outcome o
WHERE m.id = o.id
  AND CASE o.state WHEN 'waiting' THEN m.state = 'sending' AND m.attempts = o.attempt
                   ELSE m.state < 'delivered' AND m.state < o.state END
