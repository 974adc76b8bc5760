-- One page of a phone's copy. It is one statement, so the accounts, the keys and the cursor all
-- tell of the same instant, which is what lets a phone count each of its operations once.
--
-- $1 and $2 are the cursor's event and its stamp, or NULL to begin. $3 is how far the snapshot has
-- come, or NULL in the feed. $4 is the page's size, $5 the keys asked about, $6 the member asking.
-- There is no row if the cursor is not of this station's log.
--
-- No statistics may turn a page into a scan of the station. So each table is reached through a
-- subquery for each row, and the snapshot's bounds are hidden from the planner, which would sort all
-- that follows them whenever it expected little.
WITH here AS (
    SELECT last_event, currency_digits AS places, timezone, coalesce($1, last_event) AS since
    FROM stations
    WHERE $1 IS NULL OR ($1 <= last_event AND event_stamp($1) = $2)
), listed AS (
    (SELECT event, id AS subscriber_id, NULL::uuid AS tariff_id FROM subscribers
     WHERE $3 IS NOT NULL AND event > (SELECT $3) ORDER BY event LIMIT (SELECT $4))
    UNION ALL
    (SELECT event, NULL, id FROM tariffs
     WHERE $3 IS NOT NULL AND event > (SELECT $3) ORDER BY event LIMIT (SELECT $4))
    UNION ALL
    -- Whatever its kind, an event that names a subscriber sends that account again, unless it is
    -- known to change nothing there: a run of reminders would send every debtor to every phone.
    (SELECT number,
            CASE WHEN type NOT IN ('reminder.queued', 'sms.configured') THEN subscriber_id END,
            CASE type WHEN 'tariff.saved' THEN subject_id END
     FROM events
     WHERE $3 IS NULL AND number > $1 AND number <= $1 + $4 ORDER BY number LIMIT $4)
    ORDER BY event LIMIT $4
), next AS (
    SELECT CASE WHEN $3 IS NULL THEN least(since + $4, last_event) ELSE since END AS event,
           (SELECT max(event) FROM listed HAVING $3 IS NOT NULL AND count(*) = $4) AS snapshot
    FROM here
), items AS (
    SELECT (SELECT to_json(item) FROM (
                SELECT 'tariff' AS type, id, event, tariff_json(t, places) AS tariff
                FROM tariffs t WHERE id = tariff_id) item) AS item
    FROM listed, here WHERE tariff_id IS NOT NULL
    UNION ALL
    SELECT (SELECT to_json(item) FROM (
        SELECT 'account' AS type, s.id, subscriber_json(s, places) AS subscriber,
               coalesce(drawn.meters, '{}') AS meters, coalesce(drawn.invoices, '{}') AS invoices,
               coalesce(drawn.cycles, '{}') AS cycles,
               ARRAY(SELECT to_json(reversal) FROM (
                   SELECT e.document_id AS id, e.kind,
                          (SELECT document_id FROM ledger WHERE number = e.reverses) AS document_id,
                          money_text(change_in('receivable', e.debit, e.credit, e.amount), places)
                              AS amount,
                          (SELECT reason FROM reversals WHERE id = e.document_id) AS reason,
                          time_text(e.occurred_at) AS occurred_at
                   FROM (SELECT * FROM ledger WHERE subscriber_id = s.id AND reverses IS NOT NULL
                         ORDER BY number DESC OFFSET 0) e
                   ORDER BY e.number DESC LIMIT 20) reversal)
                   AS reversals
        FROM subscribers s, LATERAL (
            SELECT array_agg(meter_json(m) ORDER BY m.event) AS meters,
                   array_agg(billed.invoice ORDER BY billed.number)
                       FILTER (WHERE billed.number IS NOT NULL) AS invoices,
                   array_agg(billed.cycle ORDER BY m.event)
                       FILTER (WHERE billed.cycle IS NOT NULL) AS cycles
            FROM meters m LEFT JOIN LATERAL (
                SELECT i.number, (SELECT * FROM invoice_json(e, places)) AS invoice,
                       (SELECT to_json(used) FROM latest_cycle_of(m.id, i) used) AS cycle
                FROM invoices i, LATERAL (SELECT * FROM ledger WHERE number = i.entry LIMIT 1) e
                WHERE i.id = m.last_invoice_id LIMIT 1) billed ON true
            WHERE m.subscriber_id = s.id) drawn
        WHERE s.id = changed.id) item)
    FROM (SELECT DISTINCT subscriber_id FROM listed WHERE subscriber_id IS NOT NULL) changed (id),
         here
)
SELECT (SELECT to_json(page) FROM (
    SELECT CASE WHEN $3 IS NULL THEN 'feed' ELSE 'snapshot' END AS phase,
           last_event AS as_of,
           extract(epoch FROM (now() AT TIME ZONE timezone) - (now() AT TIME ZONE 'UTC'))::integer
               AS utc_offset,
           (SELECT coalesce(array_agg(item) FILTER (WHERE item IS NOT NULL), '{}')
            FROM (TABLE items OFFSET 0) made) AS items,
           ARRAY(SELECT key FROM unnest($5) key
                 WHERE (SELECT member_id = $6 AND code IS NULL FROM receipts WHERE id = key))
               AS applied,
           ARRAY(SELECT key FROM unnest($5) key
                 WHERE (SELECT member_id = $6 AND resolution IN ('posted', 'replaced')
                        FROM refusals WHERE id = key)) AS posted,
           concat_ws('_', next.event, event_stamp(next.event), next.snapshot) AS next_cursor,
           next.snapshot IS NOT NULL OR next.event < last_event AS more) page)
FROM here, next
