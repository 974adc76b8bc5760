-- Of the first $1 messages that are due, puts off those in quiet hours, and marks as `sending`, for
-- $3 seconds, as many of the rest as a rate of $2 a second allows.
WITH pace AS (
    SELECT step, greatest(used_until, now() - greatest(2 * step, interval '0.2 seconds')) AS since
    FROM gateway_pace, (SELECT interval '1 second' / $2 AS step) each
), due AS (
    SELECT id, row_number() OVER () AS place,
           CASE WHEN now() >= quiet_from
                THEN date_bin('24 hours', now(), quiet_from) + (quiet_until - quiet_from) END
               AS quiet_ends
    FROM (SELECT * FROM gateway_messages WHERE state = 'waiting' AND due_at <= now()
          ORDER BY can_wait, due_at, number LIMIT $1) head
), put_off AS (
    UPDATE gateway_messages m SET due_at = (SELECT quiet_ends FROM due WHERE due.id = m.id)
    WHERE m.id = ANY (ARRAY(SELECT id FROM due WHERE quiet_ends > now()))
    RETURNING 1
), claimed AS (
    UPDATE gateway_messages
    SET state = 'sending', attempts = attempts + 1, due_at = now() + $3 * interval '1 second'
    WHERE id = ANY (ARRAY(
              SELECT id FROM due WHERE (quiet_ends > now()) IS NOT TRUE ORDER BY place
              LIMIT (SELECT greatest(floor(extract(epoch FROM now() - since) * $2), 0) FROM pace)))
      AND state::text = 'waiting' -- as text, so that the plan goes by the ids
    RETURNING id, recipient, text, attempts
), paced AS (
    UPDATE gateway_pace SET used_until = since + step * (SELECT count(*) FROM claimed)
    FROM pace WHERE EXISTS (SELECT FROM claimed)
)
SELECT EXISTS (SELECT FROM put_off), claimed.*
FROM (SELECT) always LEFT JOIN claimed ON true
