UPDATE operations SET state = 'dismissed', corrected_by = ?2 WHERE key = ?1
