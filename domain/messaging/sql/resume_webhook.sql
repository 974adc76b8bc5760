UPDATE webhook_cursors SET given_up = NULL, failing_since = NULL, paused_until = '-infinity'
WHERE station = $1 AND webhook_id = $2
