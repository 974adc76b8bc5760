SELECT entry_json(e, balance, :digits), number
FROM ledger e
WHERE subscriber_id = :id AND number > coalesce(:after, 0)
  AND (:from IS NULL OR effective_at >= :from) AND (:until IS NULL OR effective_at < :until)
ORDER BY number LIMIT :limit
