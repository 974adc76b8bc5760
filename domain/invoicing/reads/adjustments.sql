-- The index is ordered within a kind, so each kind gives a page and the newest of those are kept.
SELECT adjustment_json(e, :digits), time_cursor(effective_at), number
FROM unnest('{discount, write_off, fee}'::text[]) wanted, LATERAL (
    SELECT e, effective_at, number
    FROM listed_entries(wanted, :subscriber_id, :member_id, :from, :until, :after, :after_tie) e
    ORDER BY effective_at DESC, number DESC LIMIT :limit) page
WHERE :kind IS NULL OR wanted = :kind
ORDER BY effective_at DESC, number DESC LIMIT :limit
