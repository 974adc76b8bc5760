-- One instance claims at a time. The next statement then sees what the last one did.
SELECT pg_advisory_xact_lock(1396788805, 0)
