-- The messages, with what is true of each just now. Each look-up is made only for those that need
-- it, so a plain receipt costs none. (books/statements.c says why they are written as ranges.)
SELECT m.event, sms_id(m), occasion_of(m.template), m.source_id, m.subscriber_id, m.recipient,
       m.amount, m.balance, coalesce(p.opted_out, false), p.language, s.name, s.account_number, s.balance,
       i.number, i.previous_reading, i.reading, i.consumption,
       CASE WHEN i.reversal_id IS NULL THEN false
            WHEN m.template = 'invoice.issued' -- null if nothing is known of it
                THEN (SELECT state = 'withheld' FROM sms_states WHERE station = $1 AND event = m.event)
            ELSE (SELECT true FROM sms_states
                  WHERE station = $1 AND voided_id BETWEEN m.source_id AND m.source_id
                  ORDER BY voided_id LIMIT 1) IS NOT NULL END
FROM sms m
LEFT JOIN LATERAL (
    SELECT opted_out, language FROM sms_preferences
    WHERE station = $1 AND id BETWEEN m.subscriber_id AND m.subscriber_id
      AND EXISTS (SELECT FROM sms_preferences WHERE station = $1)
    ORDER BY id LIMIT 1) p ON true
LEFT JOIN LATERAL (
    SELECT name, account_number, balance FROM subscribers
    WHERE station = $1 AND id BETWEEN m.subscriber_id AND m.subscriber_id
      AND (m.template = 'reminder.queued'
           OR EXISTS (SELECT FROM sms_templates
                      WHERE station = $1 AND text ~ '\{(name|account_number)\}'))
    ORDER BY id LIMIT 1) s ON true
LEFT JOIN LATERAL (
    SELECT number, previous_reading, reading, consumption, reversal_id FROM invoices
    WHERE station = $1 AND id BETWEEN m.source_id AND m.source_id
      AND m.template IN ('invoice.issued', 'invoice.voided')
    ORDER BY id LIMIT 1) i ON true
WHERE m.station = $1 AND m.event > $2 AND m.event <= $3
ORDER BY m.event
