SELECT token_hash, station, station_id, currency_digits, timezone, member_id, role, device_id, state
FROM authenticate($1)
