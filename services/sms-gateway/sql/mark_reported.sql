-- One that has moved on, or is moving now, stays to be reported again.
UPDATE gateway_messages SET unreported = false
WHERE id = ANY (ARRAY(
    SELECT m.id FROM unnest($1, $2) AS told (id, state),
    LATERAL (SELECT id FROM gateway_messages WHERE id = told.id AND state::text = told.state
             FOR UPDATE SKIP LOCKED) m))
