UPDATE operations SET attempts = attempts + 1 WHERE key = ?1
