SELECT id::text AS member_id, role::text, name FROM members WHERE station = $1 ORDER BY event
