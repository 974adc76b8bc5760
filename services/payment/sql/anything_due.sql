SELECT coalesce(min(next_call_at) <= $1, false) FROM provider_attempts
