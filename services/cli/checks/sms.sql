-- A message is the only one of its source, template and recipient, and tells of a real event.
SELECT format('%s messages tell %s of %s %s', count(*), recipient, template, source_id)
FROM sms WHERE station = $1
GROUP BY source_id, template, subscriber_id, recipient HAVING count(*) > 1
UNION ALL
SELECT format('the message about %s %s names event %s, which is %s', template, source_id, event,
              coalesce(type || ' ' || subject_id, 'missing'))
FROM sms LEFT JOIN events ON events.station = $1 AND number = event
WHERE sms.station = $1 AND (type, subject_id) IS DISTINCT FROM (template, source_id)
UNION ALL
SELECT format('reminder run %s counted %s debtors, but has %s messages', id, debtors, made)
FROM reminder_runs r,
LATERAL (SELECT count(*) AS made FROM sms
         WHERE station = $1 AND event > r.event AND event <= r.event + r.debtors
           AND source_id = r.id) messages
WHERE r.station = $1 AND made <> debtors
