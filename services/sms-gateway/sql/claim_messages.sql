-- Of the next $1 messages that are due, withholds those that are moot, puts off those that must wait,
-- and marks as `sending`, for $3 seconds, as many of the rest as a rate of $2 a second allows.
-- Only for stations whose ids are from $4 to $5. The first column says whether any made way for others.
WITH RECURSIVE pace AS (
    SELECT step, greatest(used_until, now() - greatest(2 * step, interval '0.2 seconds')) AS since
    FROM gateway_pace, (SELECT interval '1 second' / $2 AS step) each
), queues (station_id) AS ( -- one step through the index for each station that has any waiting
    (SELECT station_id FROM gateway_messages WHERE state = 'waiting' AND station_id BETWEEN $4 AND $5
     ORDER BY station_id LIMIT 1)
    UNION ALL
    SELECT next.station_id FROM queues,
    LATERAL (SELECT station_id FROM gateway_messages
             WHERE state = 'waiting' AND station_id > queues.station_id AND station_id <= $5
             ORDER BY station_id LIMIT 1) next
), heads AS (
    -- A message stays behind its recipient's earliest. If that one has been put off, this one is put
    -- off with it, so that an outage leaves no heap to look through in each round.
    SELECT head.* FROM queues,
    LATERAL (SELECT *, row_number() OVER () AS turn FROM (
        SELECT m.id, m.station_id, m.subscriber_id, m.number, m.can_wait, m.quiet_from, m.quiet_until,
               ahead.due_at AS follows_at
        FROM gateway_messages m
        LEFT JOIN LATERAL (
            SELECT state, due_at FROM gateway_messages
            WHERE recipient = m.recipient AND station_id = m.station_id AND number < m.number
              AND (state = 'sending' OR state = 'waiting' AND NOT can_wait)
            ORDER BY number LIMIT 1) ahead ON true
        WHERE m.station_id = queues.station_id AND m.state = 'waiting' AND m.due_at <= now()
          AND (ahead.state = 'waiting' AND ahead.due_at > now()) IS NOT FALSE
        ORDER BY m.can_wait, m.due_at, m.number LIMIT $1) own) head
    ORDER BY can_wait, turn, random() -- lots, since a round may have room for only a few stations
    LIMIT $1
), due AS (
    SELECT id, row_number() OVER () AS place,
           (outdated OR voided OR bill IN ('waiting', 'withheld')) IS TRUE AS moot,
           greatest(follows_at, quiet_ends, CASE bill WHEN 'sending' THEN now() + interval '1 second' END)
               AS not_before
    FROM heads head,
    LATERAL (SELECT CASE WHEN now() >= quiet_from
                         THEN date_bin('24 hours', now(), quiet_from) + (quiet_until - quiet_from)
                    END AS quiet_ends,
                    (SELECT true FROM gateway_messages
                     WHERE head.can_wait AND subscriber_id = head.subscriber_id
                       AND station_id = head.station_id AND number > head.number
                     ORDER BY number LIMIT 1) AS outdated,
                    (SELECT true FROM gateway_messages
                     WHERE head.id LIKE '%:issued:v1'
                       AND id = replace(head.id, ':issued:', ':voided:')) AS voided,
                    (SELECT state FROM gateway_messages -- a void is told only if its bill was
                     WHERE head.id LIKE '%:voided:v1'
                       AND id = replace(head.id, ':voided:', ':issued:')) AS bill
             OFFSET 0) facts
), withheld AS (
    UPDATE gateway_messages
    SET state = 'withheld', reason = CASE WHEN can_wait THEN 'outdated' ELSE 'voided' END,
        unreported = true, recipient = NULL, text = NULL
    WHERE id = ANY (ARRAY(SELECT id FROM due WHERE moot))
    RETURNING 1
), put_off AS (
    UPDATE gateway_messages m SET due_at = (SELECT not_before FROM due WHERE due.id = m.id)
    WHERE m.id = ANY (ARRAY(SELECT id FROM due WHERE NOT moot AND not_before > now()))
    RETURNING 1
), claimed AS (
    UPDATE gateway_messages
    SET state = 'sending', attempts = attempts + 1, due_at = now() + $3 * interval '1 second'
    WHERE id = ANY (ARRAY(
              SELECT id FROM due WHERE NOT moot AND (not_before > now()) IS NOT TRUE ORDER BY place
              LIMIT (SELECT greatest(floor(extract(epoch FROM now() - since) * $2), 0) FROM pace)))
      AND state::text = 'waiting' -- as text, so that the plan goes by the ids
    RETURNING id, recipient, text, attempts
), paced AS (
    UPDATE gateway_pace SET used_until = since + step * (SELECT count(*) FROM claimed)
    FROM pace WHERE EXISTS (SELECT FROM claimed)
)
SELECT EXISTS (TABLE withheld UNION ALL TABLE put_off), claimed.*
FROM (SELECT) always LEFT JOIN claimed ON true
