-- All of them if $1 is null.
SELECT station, id, name FROM stations WHERE $1 IS NULL OR id = $1 ORDER BY station
