-- Whatever rests on a blocked or dismissed operation, however indirectly, is held.
WITH RECURSIVE stopped (key) AS (
    SELECT key FROM operations WHERE state IN ('blocked', 'dismissed')
    UNION
    SELECT child FROM stopped CROSS JOIN needs ON parent = stopped.key
)
UPDATE operations SET state = 'held' WHERE key IN stopped AND +state = 'pending'
