-- What the database refuses whoever asks, and what each service may touch.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE =
        format('%s on %s is refused: a mistake is mended by a new entry', TG_OP, TG_TABLE_NAME);
END $$;

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{ledger, receipts, events, tariffs, reversals, handovers, periods}'::text[]
    LOOP
        EXECUTE format('CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I
                        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()', name);
    END LOOP;
    FOREACH name IN ARRAY '{subscribers, meters, invoices, payments, adjustments, refusals}'::text[]
    LOOP
        EXECUTE format('CREATE TRIGGER keep_history BEFORE DELETE OR TRUNCATE ON %I
                        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()', name);
    END LOOP;
END $$;

CREATE FUNCTION refuse_entry_in_closed_period() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM posted GROUP BY station
               HAVING min(effective_at) < (SELECT closed_until FROM stations
                                           WHERE stations.station = posted.station)) THEN
        RAISE check_violation USING MESSAGE = 'an entry is dated inside a closed period',
                                    CONSTRAINT = 'ledger_open_period';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER ledger_open_period AFTER INSERT ON ledger REFERENCING NEW TABLE AS posted
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_entry_in_closed_period();

CREATE TRIGGER closed_for_good BEFORE UPDATE OF closed_until ON stations FOR EACH ROW
    WHEN (OLD.closed_until > coalesce(NEW.closed_until, '-infinity'))
    EXECUTE FUNCTION refuse_change();

-- Undoes a batch if a row that it read has since been changed by someone without the station's lock.
CREATE FUNCTION expect_rows(changed bigint, expected bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF changed <> expected THEN
        RAISE serialization_failure USING MESSAGE = 'a row changed outside its station''s lock';
    END IF;
END $$;

-- The roles are made without passwords, so nobody can log in until an operator sets one.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{sanad_ingress, sanad_worker, sanad_sms, sanad_webhook}'::text[] LOOP
        IF to_regrole(name) IS NULL THEN
            EXECUTE format('CREATE ROLE %I LOGIN', name);
        END IF;
        EXECUTE format('GRANT SELECT ON schema_migrations, recovery, stations TO %I', name);
    END LOOP;
END $$;

GRANT SELECT, INSERT ON ledger, receipts, events, tariffs, reversals, handovers, periods,
    members, devices, subscribers, meters, invoices, payments, adjustments, refusals
    TO sanad_worker;
GRANT UPDATE ON members, subscribers, meters TO sanad_worker;
GRANT UPDATE (last_event, last_entry, last_invoice, last_turn, last_tariff_id, closed_until)
    ON stations TO sanad_worker;
GRANT UPDATE (needed) ON recovery TO sanad_worker;
GRANT UPDATE (state, revoked_at) ON devices TO sanad_worker;
GRANT UPDATE (reversal_id) ON invoices, payments, adjustments TO sanad_worker;
GRANT UPDATE (latest_id, payment_id, resolution, resolution_id, resolved_by, resolved_at, reason)
    ON refusals TO sanad_worker;

-- It applies providers' notices to the books.
GRANT sanad_worker TO sanad_webhook;

-- A worker frozen in mid-pipeline trips none of PostgreSQL's timeouts, and would keep its stations
-- for ever. Its transaction has not committed, so ending it loses nothing. 1396788804 is "SAND".
GRANT sanad_worker, sanad_webhook TO CURRENT_USER; -- who may then see and end their backends
CREATE FUNCTION end_frozen_holder(station integer) RETURNS SETOF boolean
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT pg_terminate_backend(holder.pid)
    FROM pg_locks lock JOIN pg_stat_activity holder USING (pid)
    WHERE lock.locktype = 'advisory' AND lock.granted
      AND (lock.classid, lock.objid, lock.objsubid) = (1396788804, station::oid, 2)
      AND holder.datname = current_database()
      AND holder.usename IN ('sanad_worker', 'sanad_webhook', session_user)
      AND holder.wait_event_type = 'Client' AND holder.xact_start < now() - interval '3 seconds';
END;
REVOKE EXECUTE ON FUNCTION end_frozen_holder FROM PUBLIC;
GRANT EXECUTE ON FUNCTION end_frozen_holder TO sanad_worker;

GRANT SELECT, UPDATE (position, leased_until) ON relay_cursors TO sanad_sms, sanad_webhook;
GRANT SELECT ON sms TO sanad_sms, sanad_ingress;
GRANT SELECT ON events TO sanad_webhook;

-- The ingress only reads, and only the station that it names at the start of each transaction.
CREATE FUNCTION current_station() RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE
    RETURN nullif(current_setting('sanad.station', true), '')::integer;

-- The subquery and n_distinct make each plan one for any large station. Statistics know nothing of
-- a new station, and a planner that expects no rows takes any index that starts with `station`, and
-- then reads the whole station for each row.
CREATE PROCEDURE keep_stations_apart(tables text[], workers text DEFAULT 'sanad_worker')
LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY tables LOOP
        EXECUTE format('GRANT SELECT ON %1$I TO sanad_ingress;
            ALTER TABLE %1$I ENABLE ROW LEVEL SECURITY;
            CREATE POLICY own_station ON %1$I FOR SELECT TO sanad_ingress
                USING (station = (SELECT current_station()));
            ALTER TABLE %1$I ALTER station SET (n_distinct = 20);
            CREATE POLICY every_station ON %1$I TO %2$s USING (true)', name, workers);
    END LOOP;
END $$;
REVOKE EXECUTE ON PROCEDURE keep_stations_apart FROM PUBLIC;

CALL keep_stations_apart('{stations, members, devices, receipts, subscribers, tariffs, meters,
    invoices, payments, adjustments, reversals, handovers, periods, refusals, ledger}');
CREATE POLICY relays ON stations FOR SELECT TO sanad_sms, sanad_webhook USING (true);

-- Whether one of these receipts, each seen in its epoch, is missing. A later epoch excuses it. The
-- look-up is a range so that only the primary key can serve it.
CREATE FUNCTION lacks_witness(present_epoch bigint, epochs bigint[], stations bigint[], keys uuid[])
RETURNS boolean LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = "$user", public, pg_temp AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM (SELECT unnest(epochs) AS epoch, unnest(stations) AS station, unnest(keys) AS id) w
        WHERE w.epoch >= present_epoch
          AND (SELECT id FROM receipts WHERE station = w.station AND id BETWEEN w.id AND w.id
               ORDER BY id LIMIT 1) IS NULL);
END $$;
REVOKE EXECUTE ON FUNCTION lacks_witness FROM PUBLIC;
GRANT EXECUTE ON FUNCTION lacks_witness TO sanad_worker;

CREATE FUNCTION refuse_until_recovered() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE cannot_connect_now USING MESSAGE = 'the database has lost commits: run `sanad recover`';
END $$;

-- The one read across stations: whose token this is. A database that has lost commits may lack a
-- device and shows wrong balances, so the ingress takes it as down.
CREATE FUNCTION authenticate(token_hashes bytea[])
RETURNS TABLE (token_hash bytea, station integer, station_id uuid, currency_digits smallint,
               timezone text, member_id uuid, role member_role, device_id uuid, state device_state)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT refuse_until_recovered() FROM recovery WHERE needed AND cardinality(token_hashes) > 0;
    SELECT d.token_hash, s.station, s.id, s.currency_digits, s.timezone, m.id, m.role, d.id, d.state
    FROM devices d
    JOIN members m ON m.station = d.station AND m.id = d.member_id
    JOIN stations s ON s.station = d.station
    WHERE d.token_hash = ANY (token_hashes);
END;
REVOKE EXECUTE ON FUNCTION authenticate FROM PUBLIC;
GRANT EXECUTE ON FUNCTION authenticate TO sanad_ingress;
