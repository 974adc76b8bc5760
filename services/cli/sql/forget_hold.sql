DELETE FROM held_stations WHERE station = $1 AND key = $2
