-- What the phones' feed reads beyond the other reads. Both are reached by their primary keys.

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{events, cycles}'::text[] LOOP
        EXECUTE format('GRANT SELECT ON %1$I TO sanad_ingress;
            ALTER TABLE %1$I ENABLE ROW LEVEL SECURITY;
            ALTER TABLE %1$I ALTER station SET (n_distinct = 20);
            CREATE POLICY own_station ON %1$I FOR SELECT TO sanad_ingress
                USING (station = (SELECT current_station()));
            CREATE POLICY every_station ON %1$I TO sanad_worker USING (true)', name);
    END LOOP;
END $$;
CREATE POLICY relays ON events FOR SELECT TO sanad_sms, sanad_webhook USING (true);

-- An account's voids and reversals, without the years of entries between them.
CREATE INDEX ledger_reversals_by_subscriber ON ledger (station, subscriber_id, number)
    WHERE reverses IS NOT NULL;

-- Tells an event from the one that has its number in another station, or after a restore.
CREATE FUNCTION event_stamp(of_event bigint) RETURNS bigint LANGUAGE sql STABLE
    RETURN coalesce((SELECT time_cursor(recorded_at) FROM events WHERE number = of_event), 0);
