-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('subscriber.add', 'subscriber', true)

-- @things
SELECT id, 'subscriber' FROM subscribers WHERE station = $1

-- @owners
(SELECT id FROM subscribers WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1)
