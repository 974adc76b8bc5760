-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('handover.record', 'handover', true), ('handover.reverse', 'reversal', true)

-- @things
SELECT id, 'handover' FROM handovers WHERE station = $1

-- @documents
SELECT entry, id, 'handover', account 'till', account 'cash', amount, NULL::uuid AS subscriber_id,
       member_id, NULL::timestamptz AS occurred_at, reversal_id, 'handover_reversal' AS reversal_kind
FROM handovers WHERE station = $1

-- @traced_entries
SELECT entry FROM handovers WHERE id = document

-- @traced_json
SELECT handover_json(e, digits) FROM ledger e
WHERE number = (SELECT entry FROM handovers WHERE id = document)
