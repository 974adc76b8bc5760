SELECT station, last_turn FROM stations WHERE id = $1
