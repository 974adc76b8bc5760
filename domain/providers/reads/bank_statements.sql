SELECT json_build_object('id', public_id, 'provider', provider, 'from', time_text(starts_at),
                         'until', time_text(until), 'member_id', member_id,
                         'received_at', time_text(received_at)), event
FROM statements
WHERE :after IS NULL OR event < :after
ORDER BY event DESC LIMIT :limit
