-- Each station's endpoint asks for reversals.
WITH owed AS (
    SELECT s.id || ':' || e.number AS webhook_id
    FROM events e JOIN stations s USING (station) WHERE e.type = 'payment.reversed'
)
SELECT webhook_id, CASE WHEN owed.webhook_id IS NULL THEN 'was not owed' ELSE 'never came' END
FROM owed FULL JOIN deliveries USING (webhook_id)
WHERE owed.webhook_id IS NULL OR deliveries.webhook_id IS NULL
