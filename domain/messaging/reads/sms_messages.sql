-- A report, not a list, because `sent` and `published` may pass over the station's whole outbox.
-- The filters choose one of these ways to the page. Each is cut short by itself, on its own index.
WITH owned AS (
    SELECT * FROM messages_about(ARRAY(SELECT e FROM ledger e WHERE subscriber_id = :subscriber_id))
    WHERE :subscriber_id IS NOT NULL
    UNION ALL
    SELECT * FROM reminders_to(:subscriber_id) WHERE :subscriber_id IS NOT NULL
    UNION ALL
    SELECT * FROM messages_about(ARRAY(SELECT traced_entries(NULL, :source_id)))
    WHERE :subscriber_id IS NULL
), page AS MATERIALIZED (
    SELECT event FROM owned
    WHERE coalesce(:subscriber_id, :source_id) IS NOT NULL AND (:after IS NULL OR event < :after)
      AND (:source_id IS NULL OR source_id = :source_id)
      AND (:state IS NULL OR :state = (
          SELECT sms_state_text(m, (SELECT state FROM sms_states WHERE event = m.event))
          FROM sms m WHERE m.event = owned.event))
    UNION ALL
    (SELECT event FROM sms m
     WHERE :subscriber_id IS NULL AND :source_id IS NOT NULL
       AND event > (SELECT event FROM reminder_runs WHERE id = :source_id)
       AND event < (SELECT least(event + debtors + 1, :after) FROM reminder_runs WHERE id = :source_id)
       AND (:state IS NULL
            OR :state = sms_state_text(m, (SELECT state FROM sms_states WHERE event = m.event)))
     ORDER BY event DESC LIMIT :limit)
    UNION ALL
    (SELECT event FROM sms_states
     WHERE coalesce(:subscriber_id, :source_id) IS NULL AND (:after IS NULL OR event < :after)
       AND CASE :state WHEN 'withheld' THEN state = 'withheld' WHEN 'sent' THEN state = 'sent'
                       WHEN 'delivered' THEN state = 'delivered' WHEN 'failed' THEN state = 'failed'
                       WHEN 'unknown' THEN state = 'unknown' END
     ORDER BY event DESC LIMIT :limit)
    UNION ALL
    (SELECT event FROM sms m
     WHERE coalesce(:subscriber_id, :source_id) IS NULL AND (:after IS NULL OR event < :after)
       AND CASE coalesce(:state, 'any')
           WHEN 'any' THEN true
           WHEN 'queued' THEN event > (SELECT position FROM relay_cursors WHERE relay = 'sms')
           WHEN 'published' THEN event <= (SELECT position FROM relay_cursors WHERE relay = 'sms') END
       AND (:state IS NULL OR NOT EXISTS (SELECT FROM sms_states WHERE event = m.event))
     ORDER BY event DESC LIMIT :limit)
    ORDER BY event DESC LIMIT :limit
)
SELECT (SELECT to_json(item) FROM (
           SELECT sms_id(m) AS id, m.event AS number, occasion_of(m.template) AS occasion,
                  m.source_id, m.subscriber_id, m.recipient AS phone,
                  sms_state_text(m, known.state) AS state, known.reason,
                  (SELECT time_text(recorded_at) FROM events WHERE number = m.event) AS queued_at,
                  time_text(known.changed_at) AS changed_at
           FROM sms m LEFT JOIN sms_states known ON known.event = m.event
           WHERE m.event = page.event) item),
       event
FROM page ORDER BY event DESC
