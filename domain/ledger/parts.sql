-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @things
SELECT id, 'reversal' FROM reversals WHERE station = $1
