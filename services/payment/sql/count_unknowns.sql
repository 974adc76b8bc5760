SELECT count(*), coalesce(extract(epoch FROM now() - min(unknown_since)), 0)::bigint
FROM provider_attempts WHERE state = 'outcome_unknown'
