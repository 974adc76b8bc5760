-- What is left of the wait at ?1. If the clock has been set back, nothing is.
SELECT json_object('failures', failures, 'halvings', halvings,
                   'wait_ms', iif(?1 < ended_at, 0, max(ended_at + wait_ms - ?1, 0)),
                   'demanded_ms', iif(?1 < ended_at, 0, max(ended_at + demanded_ms - ?1, 0)))
FROM phone
