-- Books that await `sanad recover` may have forgotten a call that was made.
SELECT coalesce(min(next_call_at) <= $1, false) AND NOT (SELECT needed FROM recovery)
FROM provider_attempts
