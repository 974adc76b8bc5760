SELECT pg_advisory_xact_lock(1396788804, $1::integer)
