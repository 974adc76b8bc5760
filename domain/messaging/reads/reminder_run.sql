WITH run AS (
    SELECT r, event, event + debtors AS last_event,
           (SELECT position FROM relay_cursors WHERE relay = 'sms') AS position
    FROM reminder_runs r WHERE id = :id
), counted AS (
    SELECT coalesce(known.state::text, CASE WHEN number > position THEN 'queued' ELSE 'published' END)
               AS state, count(*)
    FROM run, generate_series(event + 1, last_event) number
    LEFT JOIN (SELECT event, state FROM sms_states
               WHERE event > (SELECT event FROM run) AND event <= (SELECT last_event FROM run)) known
           ON known.event = number
    GROUP BY 1
)
SELECT (reminder_run_json(r, :digits)::jsonb
        || jsonb_build_object('states', (SELECT coalesce(jsonb_object_agg(state, count), '{}')
                                         FROM counted)))::json
FROM run
