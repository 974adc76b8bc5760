SELECT number, type, subject_id, subscriber_id, recorded_at
FROM events
WHERE station = $1 AND number > $2 AND number <= $3
ORDER BY number
