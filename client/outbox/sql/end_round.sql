UPDATE phone SET ended_at = ?1, failures = ?2, wait_ms = ?3, demanded_ms = ?4, report = ?5
