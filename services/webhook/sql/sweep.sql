-- Deletes up to $1 attempts that are over thirty days old or whose endpoint was removed, and as many
-- of removed endpoints' retries. Says whether there were any.
WITH keeping AS (
    SELECT station, id, CASE state WHEN 'removed' THEN 'infinity' ELSE now() - interval '30 days' END AS since
    FROM webhooks
), attempts AS (
    DELETE FROM webhook_attempts
    WHERE ctid = ANY (ARRAY(
        SELECT oldest.ctid FROM keeping w,
        LATERAL (SELECT ctid, attempted_at FROM webhook_attempts
                 WHERE station = w.station AND webhook_id = w.id ORDER BY number LIMIT $1) oldest
        WHERE oldest.attempted_at < w.since
          AND (SELECT attempted_at FROM webhook_attempts -- most endpoints need only this look
               WHERE station = w.station AND webhook_id = w.id ORDER BY number LIMIT 1) < w.since
        LIMIT $1))
    RETURNING 1
), retries AS (
    DELETE FROM webhook_retries
    WHERE ctid = ANY (ARRAY(
        SELECT orphan.ctid FROM webhooks w,
        LATERAL (SELECT ctid FROM webhook_retries WHERE station = w.station AND webhook_id = w.id
                 LIMIT $1 FOR UPDATE SKIP LOCKED) orphan
        WHERE w.state = 'removed'
        LIMIT $1))
    RETURNING 1
)
SELECT EXISTS (TABLE attempts UNION ALL TABLE retries)
