-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('tariff.save', 'tariff', true),
       ('invoice.issue', 'invoice', true),
       ('invoice.correct', 'invoice', true),
       ('invoice.correct', 'reversal', true),
       ('invoice.void', 'reversal', true),
       ('adjustment.post', 'adjustment', true),
       ('adjustment.reverse', 'reversal', true)

-- @things
SELECT id, 'tariff' FROM tariffs WHERE station = $1
UNION ALL
SELECT id, 'invoice' FROM invoices WHERE station = $1
UNION ALL
SELECT id, 'adjustment' FROM adjustments WHERE station = $1

-- @documents
SELECT entry, id, 'invoice', account 'receivable', account 'revenue', amount, subscriber_id,
       member_id, read_at, reversal_id, 'void'
FROM invoices WHERE station = $1
UNION ALL
SELECT entry, id, kind::text,
       CASE kind WHEN 'discount' THEN account 'discounts' WHEN 'write_off' THEN 'write_offs'
                 ELSE 'receivable' END,
       CASE kind WHEN 'fee' THEN account 'revenue' ELSE 'receivable' END,
       amount, subscriber_id, member_id, occurred_at, reversal_id, 'adjustment_reversal'
FROM adjustments WHERE station = $1

-- @traced_entries
SELECT entry FROM invoices WHERE id = document
UNION ALL
SELECT entry FROM adjustments WHERE id = document

-- @traced_json
SELECT tariff_json(t, digits) FROM tariffs t WHERE id = document
UNION ALL
SELECT invoice_json(e, digits) FROM ledger e
WHERE number = (SELECT entry FROM invoices WHERE id = document)
UNION ALL
SELECT adjustment_json(e, digits) FROM ledger e
WHERE number = (SELECT entry FROM adjustments WHERE id = document)

-- @owners
(SELECT subscriber_id FROM invoices WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1)
UNION ALL
(SELECT subscriber_id FROM adjustments WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1)
