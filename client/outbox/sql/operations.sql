SELECT json_group_array(json(shown))
FROM (SELECT shown FROM shown_operations
      WHERE position > ?2
        AND (?1 IS NULL OR state = ?1 OR (?1 = 'review' AND state IN ('blocked', 'held')))
      ORDER BY position LIMIT ?3)
