UPDATE stations
SET closed_until = $2,
    last_entry = coalesce((SELECT max(number) FROM ledger WHERE station = $1), 0)
WHERE station = $1
