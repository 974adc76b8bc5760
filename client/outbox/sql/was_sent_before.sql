SELECT json(iif(attempts > 1 OR imported, 'true', 'false')) FROM operations WHERE key = ?1
