-- Whether a receipt that a worker saw committed is missing, as after a restore. One that was seen
-- before the latest recovery (an earlier epoch) does not count. Nor does one on a corrupt page, which
-- must not stop the worker's other stations. The look-up is a range so that only the primary key
-- can serve it.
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
REVOKE EXECUTE ON FUNCTION lacks_witness FROM PUBLIC;
GRANT EXECUTE ON FUNCTION lacks_witness TO sanad_worker, sanad_monitor;
