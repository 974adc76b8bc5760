-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('payment.take', 'payment', true),
       ('payment.take', 'resolution', false),
       ('payment.reverse', 'reversal', true)

-- @things
SELECT id, 'payment' FROM payments WHERE station = $1 -- but not a second provider's charge
  AND NOT EXISTS (SELECT FROM provider_attempts a WHERE a.station = $1 AND a.id = payments.id)

-- @documents
SELECT entry, id, 'payment', CASE method WHEN 'cash' THEN account 'cash' ELSE 'clearing' END,
       account 'receivable', amount, subscriber_id, member_id, received_at, reversal_id, 'reversal'
FROM payments WHERE station = $1

-- @traced_entries
SELECT entry FROM payments WHERE id = document

-- @traced_json
SELECT payment_json(e, digits) FROM ledger e
WHERE number = (SELECT entry FROM payments WHERE id = document)

-- @owners
(SELECT subscriber_id FROM payments WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1)
