-- ?1 now, ?2 failures in a row, ?3 the wait, ?4 the part of it that the server demands, ?5 the
-- report, ?6 the halvings. A 413 limits only the backlog that met it.
UPDATE phone
SET ended_at = ?1, failures = ?2, wait_ms = ?3, demanded_ms = ?4, report = ?5, halvings = ?6,
    batch_limit = iif(EXISTS (SELECT 1 FROM operations WHERE state = 'pending'), batch_limit, NULL)
