-- One page of a phone's copy. It is one statement, so the accounts, the keys and the cursor all
-- tell of the same instant, which is what lets a phone count each of its operations once.
--
-- $1 and $2 are the cursor's event and its stamp, or NULL to begin. $3 is how far the snapshot has
-- come, or NULL in the feed. $4 is the page's size, $5 the keys asked about, $6 the member asking.
-- The page also ends with the item that brings it to $7 bytes.
-- There is no row if the cursor is not of this station's log.
--
-- No statistics may turn a page into a scan of the station. So each table is reached through a
-- subquery for each row, and the snapshot's bounds are hidden from the planner, which would sort all
-- that follows them whenever it expected little.
WITH RECURSIVE here AS (
    SELECT last_event, currency_digits AS places, timezone, coalesce($1, last_event) AS since
    FROM stations
    WHERE $1 IS NULL OR ($1 <= last_event AND event_stamp($1) = $2)
), changes AS NOT MATERIALIZED (
    -- Whatever its kind, an event that names a subscriber sends that account again, unless it is
    -- known to change nothing there: a run of reminders would send every debtor to every phone.
    SELECT number,
           CASE WHEN type NOT IN ('reminder.queued', 'sms.configured') THEN subscriber_id END
               AS subscriber_id,
           CASE WHEN type IN ('tariff.saved', 'tariff.ended') THEN subject_id END AS tariff_id
    FROM events
), listed AS (
    (SELECT event, id AS subscriber_id, NULL::uuid AS tariff_id FROM subscribers
     WHERE $3 IS NOT NULL AND event > (SELECT $3) ORDER BY event LIMIT (SELECT $4))
    UNION ALL
    (SELECT event, NULL, id FROM tariffs
     WHERE $3 IS NOT NULL AND event > (SELECT $3) ORDER BY event LIMIT (SELECT $4))
    UNION ALL
    (SELECT * FROM changes
     WHERE $3 IS NULL AND number > $1 AND number <= $1 + $4 ORDER BY number LIMIT $4)
    ORDER BY event LIMIT $4
), due AS MATERIALIZED (
    -- An account stands at its last event, so a page that ends before it leaves it to the next.
    SELECT array_agg(event) AS events, array_agg(is_account) AS are_accounts, array_agg(id) AS ids
    FROM (SELECT event, false, tariff_id FROM listed WHERE tariff_id IS NOT NULL
          UNION ALL
          SELECT max(event), true, subscriber_id FROM listed WHERE subscriber_id IS NOT NULL
          GROUP BY subscriber_id
          ORDER BY 1, 2) in_order (event, is_account, id)
), items (place, bytes, item) AS (
    -- One at a time, so that nothing is made beyond the last that is sent.
    SELECT 0, 0::bigint, NULL::json FROM here
    UNION ALL
    SELECT place + 1, bytes + coalesce(octet_length(made.item::text), 0), made.item
    FROM items,
        LATERAL (SELECT (SELECT ids FROM due)[place + 1], (SELECT are_accounts FROM due)[place + 1],
                        (SELECT places FROM here) OFFSET 0) wanted (id, is_account, places),
        LATERAL (SELECT CASE
            WHEN NOT is_account THEN (
                SELECT to_json(saved) FROM (
                    -- A phone knows today's offset from UTC, and not that of other days.
                    SELECT 'tariff' AS type, id, event,
                           tariff_json(t, places)::jsonb || jsonb_build_object('first_day',
                               (effective_from AT TIME ZONE (SELECT timezone FROM here))::date) AS tariff
                    FROM tariffs t WHERE id = wanted.id) saved)
            -- A large account that changes again soon is left to the page that has that event. A
            -- round of its readings would otherwise send it whole on every page.
            WHEN $3 IS NULL AND $1 + $4 < (SELECT last_event FROM here) AND (
                SELECT true
                FROM (SELECT $1 + $4 + 10 * count(*) FROM meters WHERE subscriber_id = wanted.id
                      HAVING count(*) > 50) soon (last),
                    LATERAL (SELECT FROM changes
                             WHERE number > $1 + $4 AND number <= last AND subscriber_id = wanted.id
                             ORDER BY number LIMIT 1) again) THEN NULL
            ELSE (SELECT * FROM account_json(wanted.id, places)) END OFFSET 0) made (item)
    WHERE bytes < $7 AND place < (SELECT cardinality(ids) FROM due)
), cut AS (
    -- The event before the first item left out, or NULL if none is.
    SELECT (SELECT events FROM due)[max(place) + 1] - 1 AS event FROM items
), next AS (
    SELECT CASE WHEN $3 IS NULL THEN least(cut.event, since + $4, last_event) ELSE since END AS event,
           CASE WHEN $3 IS NOT NULL
                THEN coalesce(cut.event, (SELECT max(event) FROM listed HAVING count(*) = $4)) END
               AS snapshot
    FROM here, cut
)
SELECT (SELECT to_json(page) FROM (
    SELECT CASE WHEN $3 IS NULL THEN 'feed' ELSE 'snapshot' END AS phase,
           last_event AS as_of,
           extract(epoch FROM (now() AT TIME ZONE timezone) - (now() AT TIME ZONE 'UTC'))::integer
               AS utc_offset,
           ARRAY(SELECT item FROM items WHERE item IS NOT NULL) AS items,
           ARRAY(SELECT key FROM unnest($5) key
                 WHERE (SELECT member_id = $6 AND code IS NULL AND operation <> 'operation.withdraw'
                        FROM receipts WHERE id = key))
               AS applied,
           ARRAY(SELECT key FROM unnest($5) key
                 WHERE (SELECT member_id = $6 AND resolution IN ('posted', 'replaced')
                        FROM refusals WHERE id = key)) AS posted,
           concat_ws('_', next.event, event_stamp(next.event), next.snapshot) AS next_cursor,
           next.snapshot IS NOT NULL OR next.event < last_event AS more) page)
FROM here, next
