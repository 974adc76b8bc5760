SELECT id, station_id, number, state, reason FROM gateway_messages WHERE unreported
ORDER BY due_at LIMIT $1
