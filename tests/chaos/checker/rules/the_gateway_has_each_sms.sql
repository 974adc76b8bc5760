-- Its rate limit leaves most of them waiting, but what it calls sent, Kannel has.
SELECT id, 'is not in the gateway'
FROM (SELECT station_id || '/' || id AS id FROM sms_topic
      EXCEPT
      SELECT id COLLATE "default" FROM gateway_messages) missing
UNION ALL
SELECT id COLLATE "default", 'is called sent, but never reached Kannel'
FROM gateway_messages
WHERE state = 'sent'
  AND translate(encode(convert_to(id, 'UTF8'), 'base64'), E'+/\n', '-_') NOT IN (TABLE sent)
