-- 1396788804 is "SAND". Nothing else may be read here: this statement's snapshot is older than the
-- locks that it takes.
SELECT pg_try_advisory_xact_lock(1396788804, station::integer) FROM unnest($1) AS station
