-- A reminder run must not keep a payment's receipt waiting. The order keeps two instances from
-- deadlocking.
INSERT INTO gateway_messages (id, station_id, number, recipient, text, can_wait, quiet_from,
                              quiet_until)
SELECT id, station_id, number, recipient, text, occasion IS NOT DISTINCT FROM 'reminder',
       quiet_from, quiet_until
FROM unnest($1, $2, $3, $4, $5, $6, $7, $8)
     AS arrived (id, station_id, number, recipient, text, occasion, quiet_from, quiet_until)
ORDER BY id COLLATE "C"
ON CONFLICT DO NOTHING
