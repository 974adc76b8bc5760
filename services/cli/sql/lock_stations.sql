-- Every batch and every feed page begins by reading `stations`. Locking it before any other table
-- waits for those that are running and holds back the rest, so none of them can deadlock with us.
LOCK stations
