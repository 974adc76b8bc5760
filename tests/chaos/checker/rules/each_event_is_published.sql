WITH happened AS (SELECT s.id || ':' || e.number AS id FROM events e JOIN stations s USING (station))
SELECT id, CASE WHEN happened.id IS NULL THEN 'never happened' ELSE 'is not in the topic' END
FROM happened FULL JOIN events_topic USING (id)
WHERE happened.id IS NULL OR events_topic.id IS NULL
