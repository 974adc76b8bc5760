-- What the phones' feed reads beyond the other reads.

CALL keep_stations_apart('{events}');
CREATE POLICY relays ON events FOR SELECT TO sanad_sms, sanad_webhook USING (true);

-- An account's voids and reversals, without the years of entries between them.
CREATE INDEX ledger_reversals_by_subscriber ON ledger (station, subscriber_id, number)
    WHERE reverses IS NOT NULL;

-- Tells an event from the one that has its number in another station, or after a restore. A
-- recovery may change any row, so it changes every stamp.
CREATE FUNCTION event_stamp(of_event bigint) RETURNS bigint LANGUAGE sql STABLE
    RETURN (SELECT epoch FROM recovery)
           + coalesce((SELECT time_cursor(recorded_at) FROM events WHERE number = of_event), 0);
