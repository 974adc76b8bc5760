-- Finding a subscriber's or a document's messages.

-- The messages that tell of these entries. It searches the events by number, because an index on
-- their subject would be written by every payment. Entries and their events are in the same order.
--
-- Each step reads the first invoice or payment event at or after `aim`, and splits the entries still
-- sought, and the range of events, around it. So no event is read twice.
-- The two numberings mostly advance together, so a step that misses by n entries aims n events away
-- next. After twelve such guesses it halves the range instead. Halving alone reads too much: it
-- lands among an import's events, which begin a log and must be passed one by one. For the same
-- reason no guess goes more than half way back to the start. A run of reminders is skipped whole.
-- Arithmetic is not leakproof, so `aim` and `start` reach an index only as a subquery's columns.
CREATE OR REPLACE FUNCTION messages_about(entries ledger[]) RETURNS SETOF sms LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE search (sought, low, high, guess, probes, found) AS (
        SELECT array_agg(number ORDER BY number), 1::bigint, (SELECT last_event FROM stations),
               NULL::bigint, 0, NULL::bigint
        FROM unnest(entries) WHERE kind IN ('invoice', 'void', 'payment', 'reversal')
        UNION ALL
        SELECT side.sought, side.low, side.high,
               CASE WHEN middle > probe.entry THEN probe.number + (middle - probe.entry)
                    WHEN middle < probe.entry THEN aim - least(probe.entry - middle, aim / 2) END,
               CASE WHEN 2 * cardinality(side.sought) <= cardinality(s.sought) THEN 0
                    ELSE probes + 1 END,
               side.found
        FROM (SELECT *, greatest(aim, (SELECT event + debtors FROM reminder_runs WHERE event <= aim
                                       ORDER BY event DESC LIMIT 1)) AS start
              FROM (SELECT *, CASE WHEN probes < 12 AND guess BETWEEN low AND high
                                   THEN guess ELSE (low + high) / 2 END AS aim
                    FROM search WHERE low <= high AND sought <> '{}' OFFSET 0) aimed
              OFFSET 0) s
        LEFT JOIN LATERAL (
            SELECT number, CASE type
                WHEN 'invoice.issued' THEN (SELECT entry FROM invoices WHERE id = subject_id)
                WHEN 'payment.received' THEN (SELECT entry FROM payments WHERE id = subject_id)
                ELSE (SELECT entry FROM reversals WHERE document_id = subject_id) END AS entry
            FROM events
            WHERE number BETWEEN start AND high
              AND type IN ('invoice.issued', 'invoice.voided', 'payment.received', 'payment.reversed')
            ORDER BY number LIMIT 1) probe ON true,
        LATERAL (VALUES
            (coalesce(s.sought[:width_bucket(probe.entry - 1, s.sought)], s.sought), s.low, aim - 1,
             CASE WHEN probe.entry = ANY (s.sought) THEN probe.number END),
            (s.sought[width_bucket(probe.entry, s.sought) + 1:], probe.number + 1, s.high, NULL)
        ) side (sought, low, high, found),
        LATERAL (SELECT side.sought[cardinality(side.sought) / 2 + 1]) median (middle)
    )
    SELECT m.* FROM search, LATERAL (SELECT * FROM sms WHERE event = found LIMIT 1) m
    WHERE found IS NOT NULL;
END;

-- Found by halving, since a run's messages are in the order of their subscribers' ids.
CREATE OR REPLACE FUNCTION reminders_to(subscriber uuid) RETURNS SETOF sms LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE halving (low, high, probe) AS (
        SELECT event + 1, event + debtors, NULL::sms FROM reminder_runs
        UNION ALL
        SELECT CASE WHEN (m).subscriber_id <= subscriber THEN (m).event + 1 ELSE low END,
               CASE WHEN (m).subscriber_id >= subscriber THEN (m).event - 1 ELSE high END, m
        FROM (SELECT *, (low + high) / 2 AS middle FROM halving WHERE low <= high OFFSET 0) h,
            LATERAL (SELECT m FROM sms m WHERE event = middle LIMIT 1) probed
    )
    SELECT (probe).* FROM halving WHERE (probe).subscriber_id = subscriber;
END;
