-- A message is the only one of its source, template and recipient.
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
