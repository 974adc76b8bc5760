-- A lease ends when its call is reported, or once it has run out on an attempt that needs no more.
-- Only for stations $2 to $3.
DELETE FROM provider_leases l
WHERE l.station BETWEEN $2 AND $3
  AND (SELECT a.calls >= l.call OR a.next_call_at IS NULL AND l.expires_at <= $1
       FROM provider_attempts a WHERE a.station = l.station AND a.id = l.attempt_id)
