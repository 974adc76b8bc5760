-- A reminder run must not keep a payment's receipt waiting. The order keeps two instances from
-- deadlocking.
INSERT INTO gateway_messages (id, station_id, number, recipient, text, can_wait, is_void, quiet_from,
                              quiet_until, subject, cancels)
SELECT station_id || '/' || id, station_id, number, recipient, text, (occasion = 'reminder') IS TRUE,
       (occasion = 'void') IS TRUE, quiet_from, quiet_until, subject, cancels
FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) AS arrived
    (id, station_id, number, recipient, text, occasion, quiet_from, quiet_until, subject, cancels)
ORDER BY station_id, id COLLATE "C"
ON CONFLICT DO NOTHING
