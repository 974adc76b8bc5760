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
