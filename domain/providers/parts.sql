-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('provider_payment.request', 'provider payment', true),
       ('provider_payment.request', 'payment', false), -- once it has succeeded
       ('provider_payment.refund', 'refund', true),
       ('provider_payment.refund', 'reversal', false),
       ('provider_payment.decide', 'refund', false),
       ('provider_payment.decide', 'reversal', false),
       ('statement.reconcile', 'statement', false)

-- @things
SELECT id, 'provider payment' FROM provider_payments WHERE station = $1
UNION ALL
SELECT refund_key, 'refund' FROM provider_attempts WHERE station = $1 AND refund_key IS NOT NULL
UNION ALL
SELECT public_id, 'statement' FROM statements WHERE station = $1

-- @traced_json
SELECT statement_json(s, digits) FROM statements s WHERE public_id = document
