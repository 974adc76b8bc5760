SELECT to_json(item), array_position(enum_range(provider), provider)::bigint AS place
FROM (SELECT public_id AS id, provider, '/v1/provider-notices/' || public_id AS notice_path,
             availability, when_open, concurrency, timeout_seconds, deadline_seconds,
             max_unknown_seconds, environment
      FROM provider_accounts) item
WHERE array_position(enum_range(provider), provider) > coalesce(:after, 0)
ORDER BY place LIMIT :limit
