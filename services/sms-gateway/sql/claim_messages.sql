-- Of the first $1 messages that are due, withholds those that are moot, puts off those in quiet
-- hours, and marks as `sending`, for $3 seconds, as many of the rest as a rate of $2 a second allows.
-- The first column says whether any made way for others.
WITH pace AS (
    SELECT step, greatest(used_until, now() - greatest(2 * step, interval '0.2 seconds')) AS since
    FROM gateway_pace, (SELECT interval '1 second' / $2 AS step) each
), due AS (
    SELECT id, row_number() OVER () AS place,
           (cancelled OR bill IN ('waiting', 'withheld')) IS TRUE AS moot,
           greatest(quiet_ends, CASE bill WHEN 'sending' THEN now() + interval '1 second' END)
               AS not_before
    FROM (SELECT * FROM gateway_messages WHERE state = 'waiting' AND due_at <= now()
          ORDER BY can_wait, due_at, number LIMIT $1) head,
    LATERAL (SELECT CASE WHEN now() >= quiet_from
                         THEN date_bin('24 hours', now(), quiet_from) + (quiet_until - quiet_from)
                    END AS quiet_ends,
                    (SELECT true FROM gateway_messages
                     WHERE cancels = head.subject AND number > head.number
                       AND station_id = head.station_id
                     ORDER BY cancels, number LIMIT 1) AS cancelled,
                    (SELECT state FROM gateway_messages -- a void is told only if its bill was
                     WHERE head.is_void AND subject = head.cancels AND NOT can_wait
                       AND station_id = head.station_id
                     ORDER BY subject LIMIT 1) AS bill
             OFFSET 0) facts
), withheld AS (
    UPDATE gateway_messages
    SET state = 'withheld', reason = CASE WHEN can_wait THEN 'paid' ELSE 'voided' END,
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
