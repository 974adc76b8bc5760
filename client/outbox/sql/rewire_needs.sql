UPDATE OR REPLACE needs SET parent = ?2 WHERE parent = ?1 AND child <> ?2
