-- Its rate limit leaves most of them waiting, but what it calls sent, Kannel has. It goes on sending
-- after Kannel's testimony, so only what it sent while the phones were at work is judged.
SELECT id, 'is not in the gateway'
FROM (SELECT station_id || '/' || id AS id FROM sms_topic
      EXCEPT
      SELECT id COLLATE "default" FROM gateway_messages) missing
UNION ALL
SELECT id COLLATE "default", 'is called sent, but never reached Kannel'
FROM gateway_messages
WHERE state = 'sent' AND due_at < (SELECT to_timestamp(max(at)) FROM history)
  AND translate(encode(convert_to(id, 'UTF8'), 'base64'), E'+/\n', '-_') NOT IN (TABLE sent)
