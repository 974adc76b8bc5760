-- Moves each message forwards only. Of several reports on one, the first final one counts; a report
-- on a message that is not ours is dropped. The order keeps two instances from deadlocking.
INSERT INTO sms_states AS known (station, event, state, reason)
SELECT DISTINCT ON (m.station, m.event) m.station, m.event, r.state::sms_state, left(r.reason, 200)
FROM unnest($1, $2, $3, $4, $5) WITH ORDINALITY AS r (id, station_id, number, state, reason, place),
LATERAL (SELECT station, event FROM sms
         WHERE station = (SELECT station FROM stations WHERE id = r.station_id)
           AND event = r.number AND sms_id(sms) = r.id LIMIT 1) m
ORDER BY m.station, m.event, r.state = 'withheld', r.state = 'sent', r.place
ON CONFLICT (station, event) DO UPDATE
SET state = excluded.state, reason = excluded.reason, changed_at = now(), voided_id = NULL
WHERE known.state < 'delivered' AND known.state < excluded.state
