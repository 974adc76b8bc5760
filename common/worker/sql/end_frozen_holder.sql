-- A worker frozen in mid-pipeline trips none of PostgreSQL's timeouts, and would keep station $1 for
-- ever. Its transaction has not committed, so ending it loses nothing.
SELECT pg_terminate_backend(holder.pid)
FROM pg_locks lock
JOIN pg_stat_activity holder USING (pid)
WHERE lock.locktype = 'advisory' AND lock.granted
  AND (lock.classid, lock.objid, lock.objsubid) = (1396788804, $1::oid, 2)
  AND holder.datname = current_database() AND holder.usename = current_user
  AND holder.wait_event_type = 'Client' AND holder.xact_start < now() - interval '3 seconds'
