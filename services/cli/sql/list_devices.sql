SELECT d.id::text AS device_id, d.state::text, m.id::text AS member_id, m.name AS member, d.name
FROM devices d JOIN members m ON m.station = d.station AND m.id = d.member_id
WHERE d.station = $1 ORDER BY d.event
