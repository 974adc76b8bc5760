-- What the phones' feed reads beyond the other reads.

CALL keep_stations_apart('{events}');
CREATE POLICY relays ON events FOR SELECT TO sanad_sms, sanad_webhook USING (true);

-- An account's voids and reversals, without the years of entries between them.
CREATE INDEX ledger_reversals_by_subscriber ON ledger (station, subscriber_id, number)
    WHERE reverses IS NOT NULL;

-- What a meter has used of the latest cycle that it was billed in, which a late reading may have
-- followed. A correction keeps its original's cycle, so the time is that one's.
CREATE FUNCTION latest_cycle_of(meter uuid, last invoices)
RETURNS TABLE (meter_id uuid, billed_at text, consumption text, fee_charged boolean)
LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE earlier (i) AS (
        SELECT last
        UNION ALL
        SELECT (SELECT previous FROM invoices previous WHERE id = (i).meter_previous_id)
        FROM earlier WHERE (i).tally_cycle < (i).tally_latest_cycle
    )
    SELECT meter, (SELECT time_text(effective_at) FROM ledger WHERE number = (i).first_entry),
           decimal_text((i).tally_consumption, 6), (i).tally_fee_charged
    FROM earlier WHERE (i).tally_cycle = (i).tally_latest_cycle;
END;

-- Tells an event from the one that has its number in another station, or after a restore. A
-- recovery may change any row, so it changes every stamp.
CREATE FUNCTION event_stamp(of_event bigint) RETURNS bigint LANGUAGE sql STABLE
    RETURN (SELECT epoch FROM recovery)
           + coalesce((SELECT time_cursor(recorded_at) FROM events WHERE number = of_event), 0);
