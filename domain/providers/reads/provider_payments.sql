-- The open ones have an index of their own, which the first condition lets a state use.
SELECT provider_payment_json(p, :digits), event
FROM provider_payments p
WHERE (NOT coalesce(:state IN ('received', 'processing', 'outcome_unknown'), false)
       OR state IN ('received', 'processing', 'outcome_unknown'))
  AND (:state IS NULL OR state::text = :state)
  AND (:subscriber_id IS NULL OR subscriber_id = :subscriber_id)
  AND (:manager OR member_id = :viewer) AND (:after IS NULL OR event < :after)
ORDER BY event DESC LIMIT :limit
