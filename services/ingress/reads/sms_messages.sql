-- A report, not a list, because a filter may read the station's whole outbox. An index for each
-- would slow every payment.
SELECT (SELECT to_json(item) FROM (
           SELECT sms_id(m) AS id, m.event AS number, occasion_of(m.template) AS occasion,
                  m.source_id, m.subscriber_id, m.recipient AS phone,
                  sms_state_text(m, known.state) AS state, known.reason,
                  (SELECT time_text(recorded_at) FROM events WHERE number = m.event) AS queued_at,
                  time_text(known.changed_at) AS changed_at) item),
       m.event
FROM sms m LEFT JOIN sms_states known ON known.station = m.station AND known.event = m.event
WHERE (:after IS NULL OR m.event < :after)
  AND (:subscriber_id IS NULL OR m.subscriber_id = :subscriber_id)
  AND (:source_id IS NULL OR m.source_id = :source_id)
  AND CASE coalesce(:state, 'any')
      WHEN 'any' THEN true
      WHEN 'queued' THEN known.state IS NULL
          AND m.event > (SELECT position FROM relay_cursors WHERE relay = 'sms')
      WHEN 'published' THEN known.state IS NULL
          AND m.event <= (SELECT position FROM relay_cursors WHERE relay = 'sms')
      ELSE known.state::text = :state END
ORDER BY m.event DESC LIMIT :limit
