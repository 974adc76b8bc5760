-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('review.resolve', 'resolution', false), -- a dismissed voucher may be entered again
       ('review.resolve', 'payment', false)

-- @things
SELECT resolution_id, 'resolution' FROM refusals WHERE station = $1 AND resolution <> 'settled'
