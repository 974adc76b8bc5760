-- Cancels the statement of a worker that has the lock of station $1. 1396788804 is "SAND".
SELECT pg_cancel_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND granted AND datname = current_database() AND usename = 'sanad_worker'
  AND (classid, objid, objsubid) = (1396788804, $1::integer::oid, 2)
