-- Every id is the key of an operation, or else an attempt's or a review item's.
SELECT station, id, name FROM stations s
WHERE (SELECT true FROM receipts WHERE station = s.station AND id = $1)
   OR (SELECT true FROM provider_attempts WHERE station = s.station AND id = $1)
   OR (SELECT true FROM refusals WHERE station = s.station AND id = $1)
ORDER BY station
