SELECT device_json(d), event
FROM devices d
WHERE (:manager OR member_id = :viewer) AND (:after IS NULL OR event > :after)
  AND (:member_id IS NULL OR member_id = :member_id) AND (:state IS NULL OR state::text = :state)
ORDER BY event LIMIT :limit
