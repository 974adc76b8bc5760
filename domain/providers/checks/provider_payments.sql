-- A provider payment is in the books, for its amount, exactly when it has succeeded, and is reversed
-- exactly when it is refunded. One that is open has a call to come.
SELECT format('provider payment %s of %s is %s, but the books have %s', p.id,
              station_money($1, p.amount), p.state,
              coalesce(station_money($1, paid.amount)
                       || CASE WHEN paid.reversal_id IS NULL THEN '' ELSE ', reversed' END, 'nothing'))
FROM provider_payments p LEFT JOIN payments paid ON paid.station = $1 AND paid.id = p.id
WHERE p.station = $1
  AND (paid.amount IS DISTINCT FROM CASE WHEN p.state IN ('succeeded', 'refunded') THEN p.amount END
       OR paid.subscriber_id <> p.subscriber_id
       OR (paid.reversal_id IS NOT NULL) <> (p.state = 'refunded'))
UNION ALL
SELECT format('attempt %s of provider payment %s is %s, and nothing will ask about it', id, payment_id, state)
FROM provider_attempts
WHERE station = $1 AND state IN ('received', 'processing', 'outcome_unknown') AND next_call_at IS NULL
