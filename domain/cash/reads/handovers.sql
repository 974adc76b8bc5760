SELECT handover_json(e, :digits), time_cursor(effective_at), number
FROM listed_entries('handover', NULL, :member_id, :from, :until, :after, :after_tie) e
WHERE :manager OR member_id = :viewer
ORDER BY effective_at DESC, number DESC LIMIT :limit
