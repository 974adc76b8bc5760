SELECT member_json(m, :digits), event
FROM members m
WHERE (:after IS NULL OR event > :after) AND (:role IS NULL OR role::text = :role)
ORDER BY event LIMIT :limit
