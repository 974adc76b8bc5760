-- A report, not a list, because it sorts the station. An index on balance would slow every payment.
SELECT subscriber_json(s, :digits), balance, event
FROM subscribers s
WHERE balance > 0 AND (:after IS NULL OR (balance, event) < (:after, :after_tie))
ORDER BY balance DESC, event DESC LIMIT :limit
