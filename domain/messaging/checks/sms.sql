-- A message is the only one of its source, template and recipient. The events that may have one are
-- in the order of their entries, which messages_about relies on.
SELECT format('%s messages tell %s of %s %s', count(*), recipient, template, source_id)
FROM sms WHERE station = $1
GROUP BY source_id, template, subscriber_id, recipient HAVING count(*) > 1
UNION ALL
SELECT format('reminder run %s counted %s debtors, but has %s messages', id, debtors, made)
FROM reminder_runs r,
LATERAL (SELECT count(*) AS made FROM sms
         WHERE station = $1 AND event > r.event AND event <= r.event + r.debtors
           AND source_id = r.id) messages
WHERE r.station = $1 AND made <> debtors
UNION ALL
SELECT format('event %s tells of entry %s, but follows one that tells of entry %s',
              number, entry, previous)
FROM (SELECT number, entry, lag(entry) OVER (ORDER BY number) AS previous
      FROM (SELECT id, entry, false AS undone FROM invoices WHERE station = $1
            UNION ALL SELECT id, entry, false FROM payments WHERE station = $1
            UNION ALL SELECT document_id, entry, true FROM reversals WHERE station = $1) documents
      JOIN events ON subject_id = id AND undone = (type IN ('invoice.voided', 'payment.reversed'))
      WHERE station = $1
        AND type IN ('invoice.issued', 'invoice.voided', 'payment.received', 'payment.reversed')) told
WHERE entry <= previous
