-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('period.close', 'period', true)

-- @things
SELECT id, 'period' FROM periods WHERE station = $1

-- @traced_json
SELECT period_json(p) FROM periods p WHERE id = document
