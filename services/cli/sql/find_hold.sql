-- What holds station $1: the command $2, if that is among them.
SELECT key, at_fault FROM held_stations WHERE station = $1 ORDER BY key <> $2 LIMIT 1
