-- What keeps one station's trouble from stopping a worker, and shows it to an operator.

-- The command that each held station is waiting on, as its worker last said. The key is that of the
-- worker's queue.
CREATE TABLE held_stations (
    topic      text NOT NULL,
    partition  integer NOT NULL,
    station    integer NOT NULL,
    key        uuid NOT NULL,
    operation  text NOT NULL,
    arrived_at timestamptz NOT NULL,
    cause      text NOT NULL,
    at_fault   boolean NOT NULL, -- the command has failed alone, and is not just the next in line
    PRIMARY KEY (topic, partition, station)
);
GRANT SELECT, INSERT, UPDATE, DELETE ON held_stations TO sanad_worker;

CREATE FUNCTION list_holds()
RETURNS TABLE (station_id uuid, station_name text, key uuid, operation text, seconds bigint, cause text,
               at_fault boolean)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT s.id, s.name, h.key, h.operation, seconds_since(h.arrived_at), h.cause, h.at_fault
    FROM held_stations h JOIN stations s USING (station) ORDER BY h.arrived_at;
END;
REVOKE EXECUTE ON FUNCTION list_holds FROM PUBLIC;
GRANT EXECUTE ON FUNCTION list_holds TO sanad_monitor;

-- In words; NULL if nobody has the lock. 1396788804 is "SAND".
CREATE FUNCTION station_lock_holder(station integer) RETURNS text LANGUAGE sql STABLE
RETURN (SELECT format('PostgreSQL process %s (%s)', pid, concat_ws(', ', usename, nullif(application_name, '')))
        FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND granted AND datname = current_database()
          AND (classid, objid, objsubid) = (1396788804, station::oid, 2) LIMIT 1);

-- An id that the server derives is reserved by a receipt, so that no client can use it as a key.
-- To a reader such a key looks as if it was never sent.
INSERT INTO receipts (station, id, arrived_at, status, operation, fingerprint, answer)
SELECT station, id, at, 0, 'id.reserve', '', '' FROM (
    SELECT station, id, started_at FROM provider_attempts
    UNION ALL
    SELECT station, id, arrived_at FROM refusals r
    WHERE operation IN ('provider.review', 'recovery.review')
      AND NOT EXISTS (SELECT FROM provider_attempts a WHERE (a.station, a.id) = (r.station, r.id))
) derived (station, id, at)
ON CONFLICT DO NOTHING;
CREATE POLICY no_reservations ON receipts AS RESTRICTIVE FOR SELECT TO sanad_ingress USING (status <> 0);

-- Amounts dated long ago can add up to more than any balance ever was.
CREATE FUNCTION refuse_overflow() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = 'an amount is larger than the books can hold',
                                CONSTRAINT = 'amount_overflow';
END $$;

-- A receipt on a corrupt page is no sign of a restore, and must not stop the worker's other stations.
CREATE OR REPLACE FUNCTION lacks_witness(present_epoch bigint, epochs bigint[], stations bigint[], keys uuid[])
RETURNS boolean LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = "$user", public, pg_temp AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM (SELECT unnest(epochs) AS epoch, unnest(stations) AS station, unnest(keys) AS id) w
        WHERE w.epoch >= present_epoch
          AND (SELECT id FROM receipts WHERE station = w.station AND id BETWEEN w.id AND w.id
               ORDER BY id LIMIT 1) IS NULL);
EXCEPTION WHEN internal_error THEN
    RETURN false;
END $$;
