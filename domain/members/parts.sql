-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('member.add', 'member', true),
       ('device.enrol', 'device', true)

-- @things
SELECT id, 'member' FROM members WHERE station = $1
UNION ALL
SELECT id, 'device' FROM devices WHERE station = $1

-- @traced_json
SELECT member_json(m, digits) FROM members m WHERE id = document
UNION ALL
SELECT device_json(d) FROM devices d WHERE id = document
