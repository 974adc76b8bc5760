-- Every phone here is good, so each entry of a subscriber who has one is owed a text, and nothing else is.
WITH owed AS (
    SELECT s.id::text AS station_id,
           CASE e.kind WHEN 'invoice' THEN 'invoice:' || e.document_id || ':issued:v1'
                       WHEN 'payment' THEN 'payment:' || e.document_id || ':received:v1'
                       ELSE 'payment:' || original.document_id || ':reversed:v1' END AS id
    FROM ledger e
    JOIN stations s USING (station)
    LEFT JOIN ledger original ON (original.station, original.number) = (e.station, e.reverses)
    WHERE e.kind IN ('invoice', 'payment', 'reversal')
      AND NOT EXISTS (SELECT FROM subscribers
                      WHERE (station, id) = (e.station, e.subscriber_id) AND phone IS NULL)
)
SELECT id, CASE WHEN owed.id IS NULL THEN 'tells of no entry' ELSE 'is not in the topic' END
FROM owed FULL JOIN sms_topic USING (station_id, id)
WHERE owed.id IS NULL OR sms_topic.id IS NULL
