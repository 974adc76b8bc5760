-- An applied operation left what it makes, under its key, and nothing was made without one.
WITH makes (operation, thing, always) AS (VALUES
    ('tariff.save', 'tariff', true),
    ('subscriber.add', 'subscriber', true),
    ('meter.add', 'meter', true),
    ('meter.replace', 'meter', true),
    ('invoice.issue', 'invoice', true),
    ('invoice.correct', 'invoice', true),
    ('invoice.correct', 'reversal', true),
    ('invoice.void', 'reversal', true),
    ('payment.take', 'payment', true),
    ('payment.take', 'resolution', false),
    ('payment.reverse', 'reversal', true),
    ('adjustment.post', 'adjustment', true),
    ('adjustment.reverse', 'reversal', true),
    ('handover.record', 'handover', true),
    ('review.resolve', 'resolution', false), -- a dismissed voucher may be entered again
    ('review.resolve', 'payment', false),
    ('provider_payment.request', 'provider payment', true),
    ('provider_payment.request', 'payment', false), -- once it has succeeded
    ('provider_payment.refund', 'refund', true),
    ('provider_payment.refund', 'reversal', false),
    ('provider_payment.decide', 'refund', false),
    ('provider_payment.decide', 'reversal', false),
    ('statement.reconcile', 'statement', false),
    ('period.close', 'period', true),
    ('sms.remind', 'reminder run', true),
    ('webhook.add', 'webhook', true),
    ('member.add', 'member', true),
    ('device.enrol', 'device', true)
), promised AS (
    SELECT id, thing, operation, always
    FROM receipts JOIN makes USING (operation) WHERE station = $1 AND code IS NULL
), made (id, thing) AS (
    SELECT id, 'tariff' FROM tariffs WHERE station = $1
    UNION ALL SELECT id, 'subscriber' FROM subscribers WHERE station = $1
    UNION ALL SELECT id, 'meter' FROM meters WHERE station = $1
    UNION ALL SELECT id, 'invoice' FROM invoices WHERE station = $1
    UNION ALL SELECT id, 'payment' FROM payments WHERE station = $1 -- but not a second provider's charge
              AND NOT EXISTS (SELECT FROM provider_attempts a WHERE a.station = $1 AND a.id = payments.id)
    UNION ALL SELECT id, 'provider payment' FROM provider_payments WHERE station = $1
    UNION ALL SELECT refund_key, 'refund' FROM provider_attempts
              WHERE station = $1 AND refund_key IS NOT NULL
    UNION ALL SELECT public_id, 'statement' FROM statements WHERE station = $1
    UNION ALL SELECT id, 'adjustment' FROM adjustments WHERE station = $1
    UNION ALL SELECT id, 'reversal' FROM reversals WHERE station = $1
    UNION ALL SELECT id, 'handover' FROM handovers WHERE station = $1
    UNION ALL SELECT id, 'period' FROM periods WHERE station = $1
    UNION ALL SELECT id, 'reminder run' FROM reminder_runs WHERE station = $1
    UNION ALL SELECT id, 'webhook' FROM webhooks WHERE station = $1
    UNION ALL SELECT id, 'member' FROM members WHERE station = $1
    UNION ALL SELECT id, 'device' FROM devices WHERE station = $1
    UNION ALL SELECT resolution_id, 'resolution' FROM refusals
              WHERE station = $1 AND resolution <> 'settled'
)
SELECT CASE WHEN operation IS NULL THEN format('%s %s has no receipt that made it', thing, id)
            ELSE format('receipt %s says that %s was applied, but there is no such %s',
                        id, operation, thing) END
FROM promised FULL JOIN made USING (id, thing)
WHERE operation IS NULL OR (always AND made.thing IS NULL)
