-- This feature's parts of the queries that cover every feature. See domain/parts.md.

-- @things
SELECT id, 'reversal' FROM reversals WHERE station = $1
