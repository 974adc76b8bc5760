-- The log keeps thirty days. Each turn may remove a little more than it added.
DELETE FROM webhook_attempts
WHERE station = $1 AND webhook_id = $2
  AND number <= (SELECT max(number)
                 FROM (SELECT number, attempted_at FROM webhook_attempts
                       WHERE station = $1 AND webhook_id = $2 ORDER BY number LIMIT $3) oldest
                 WHERE attempted_at < now() - interval '30 days')
