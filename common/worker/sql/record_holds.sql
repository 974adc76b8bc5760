-- $2 names a worker's partitions of topic $1, and the stations that are held there.
WITH held AS (
    SELECT * FROM json_to_recordset($2::json -> 'holds')
        AS (partition integer, station integer, key uuid, operation text, arrived_at bigint,
            cause text, at_fault boolean)
), freed AS (
    DELETE FROM held_stations
    WHERE topic = $1 AND ($2::jsonb -> 'partitions') @> to_jsonb(partition)
      AND (partition, station) NOT IN (SELECT partition, station FROM held)
)
INSERT INTO held_stations (topic, partition, station, key, operation, arrived_at, cause, at_fault)
SELECT DISTINCT ON (partition, station) $1, partition, station, key, operation, cursor_time(arrived_at),
       coalesce(cause, 'the station is locked' || coalesce(' by ' || station_lock_holder(station), '')),
       at_fault
FROM held
ON CONFLICT (topic, partition, station) DO UPDATE
SET (key, operation, arrived_at, cause, at_fault)
  = (excluded.key, excluded.operation, excluded.arrived_at, excluded.cause, excluded.at_fault)
