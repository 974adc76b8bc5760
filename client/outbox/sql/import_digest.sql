SELECT json_object('digest', import_digest) FROM operations WHERE key = ?1
