-- An endpoint hears of what happens after it was added.
INSERT INTO webhook_cursors (station, webhook_id, position)
SELECT station, id, event FROM webhooks WHERE station = $1 AND id = $2
