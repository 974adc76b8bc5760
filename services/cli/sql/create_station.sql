-- $8 is the number that it had before a restore, or 0. No later station may be given that number.
WITH number AS (
    SELECT CASE WHEN $8 = 0 OR EXISTS (SELECT FROM stations WHERE station = $8) THEN next
                WHEN $8 > next THEN setval('stations_station_seq', $8)
                ELSE $8 END AS station
    FROM nextval('stations_station_seq') next
), made AS (
    INSERT INTO stations (station, id, name, currency, currency_digits, timezone, country, cycle)
    OVERRIDING SYSTEM VALUE
    SELECT station, $1, $2, $3, $4, $5, $6, $7::billing_cycle FROM number
    RETURNING station
)
INSERT INTO relay_cursors (station, relay) SELECT station, unnest('{sms, events}'::text[]) FROM made
