-- sanad-webhook sweeps up its log and retries, which may be too many to delete under the station's lock.
DELETE FROM webhook_cursors WHERE station = $1 AND webhook_id = $2
