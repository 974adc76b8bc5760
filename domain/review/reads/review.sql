SELECT refusal_json(r, :digits), event
FROM refusals r
WHERE event > coalesce(:after, 0) AND (:member_id IS NULL OR member_id = :member_id)
  AND CASE :status WHEN 'all' THEN true
                   WHEN 'resolved' THEN resolution IS NOT NULL ELSE resolution IS NULL END
ORDER BY event LIMIT :limit
