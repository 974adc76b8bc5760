-- A reminder run must not keep a payment's receipt waiting. A message is due after a second, so that
-- earlier ones in other partitions can catch up. The order keeps two instances from deadlocking.
INSERT INTO gateway_messages (id, station_id, number, recipient, text, can_wait, quiet_from,
                              quiet_until, subscriber_id, due_at)
SELECT station_id || '/' || id, station_id, number, recipient, text, (occasion = 'reminder') IS TRUE,
       quiet_from, quiet_until, subscriber_id, now() + interval '1 second'
FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9) AS arrived
    (id, station_id, number, recipient, text, occasion, quiet_from, quiet_until, subscriber_id)
ORDER BY station_id, id COLLATE "C"
ON CONFLICT DO NOTHING
