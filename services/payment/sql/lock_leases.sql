-- One instance leases at a time, so that an account's concurrency holds across them.
SELECT pg_advisory_xact_lock(1396788804, -1)
