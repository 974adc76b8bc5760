-- Books that await `sanad recover` may have forgotten a call that was made. If $2 is 1 the attempts
-- are not looked at, and something is taken to be due.
SELECT NOT needed AND ($2 = 1 OR coalesce((SELECT min(next_call_at) FROM provider_attempts) <= $1, false))
FROM recovery
