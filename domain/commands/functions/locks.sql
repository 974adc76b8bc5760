-- A station's lock.

-- A worker frozen in mid-pipeline trips none of PostgreSQL's timeouts, and would keep its stations
-- for ever. Its transaction has not committed, so ending it loses nothing. 1396788804 is "SAND".
CREATE OR REPLACE FUNCTION end_frozen_holder(station integer) RETURNS SETOF boolean
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT pg_terminate_backend(holder.pid)
    FROM pg_locks lock JOIN pg_stat_activity holder USING (pid)
    WHERE lock.locktype = 'advisory' AND lock.granted
      AND (lock.classid, lock.objid, lock.objsubid) = (1396788804, station::oid, 2)
      AND holder.datname = current_database()
      AND holder.usename IN ('sanad_worker', 'sanad_webhook', session_user) -- the second ran a worker in 0.1.0
      AND holder.wait_event_type = 'Client' AND holder.xact_start < now() - interval '3 seconds';
END;
REVOKE EXECUTE ON FUNCTION end_frozen_holder FROM PUBLIC;
GRANT EXECUTE ON FUNCTION end_frozen_holder TO sanad_worker;

-- Who holds a station's lock, in words; NULL if nobody does. 1396788804 is "SAND".
CREATE OR REPLACE FUNCTION station_lock_holder(station integer) RETURNS text LANGUAGE sql STABLE
RETURN (SELECT format('PostgreSQL process %s (%s)', pid, concat_ws(', ', usename, nullif(application_name, '')))
        FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND granted AND datname = current_database()
          AND (classid, objid, objsubid) = (1396788804, station::oid, 2) LIMIT 1);
