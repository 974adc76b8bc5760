-- A message is the only one of its source, template and recipient, and tells of a real event.
SELECT format('%s messages tell %s of %s %s', count(*), recipient, template, source_id)
FROM sms WHERE station = $1
GROUP BY source_id, template, recipient HAVING count(*) > 1
UNION ALL
SELECT format('the message about %s %s names event %s, which is %s', template, source_id, event,
              coalesce(type || ' ' || subject_id, 'missing'))
FROM sms LEFT JOIN events ON events.station = $1 AND number = event
WHERE sms.station = $1 AND (type, subject_id) IS DISTINCT FROM (template, source_id)
