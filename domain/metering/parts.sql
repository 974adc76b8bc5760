-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('meter.add', 'meter', true),
       ('meter.replace', 'meter', true)

-- @things
SELECT id, 'meter' FROM meters WHERE station = $1

-- @traced_json
SELECT meter_json(m) FROM meters m WHERE id = document

-- @owners
(SELECT subscriber_id FROM meters WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1)
