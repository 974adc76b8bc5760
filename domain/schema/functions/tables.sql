-- Gives a declared table its row-level security, its grants and its guard.

CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE =
        format('%s on %s is refused: a mistake is mended by a new entry', TG_OP, TG_TABLE_NAME);
END $$;

-- The ingress reads only the station that it names at the start of each transaction.
CREATE OR REPLACE FUNCTION current_station() RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE
    RETURN nullif(current_setting('sanad.station', true), '')::integer;

-- Confines the ingress to one station's rows of each table, and shows `workers` all of them.
-- Statistics know nothing of a new station, and a planner that expects no rows takes any index that
-- starts with `station`. The subquery and n_distinct make it plan as for a large station.
CREATE OR REPLACE PROCEDURE keep_stations_apart(tables text[], workers text DEFAULT 'sanad_worker')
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

-- `guard` is the name of its trigger: 'append_only', 'keep_history', or NULL for none.
CREATE OR REPLACE PROCEDURE set_guard(of_table regclass, guard text) LANGUAGE plpgsql AS $$
DECLARE
    name text;
    refused text;
    present boolean;
BEGIN
    FOR name, refused IN VALUES ('append_only', 'UPDATE OR DELETE OR TRUNCATE'),
                                ('keep_history', 'DELETE OR TRUNCATE') LOOP
        present := EXISTS (SELECT FROM pg_trigger WHERE tgrelid = of_table AND tgname = name);
        IF present AND name IS DISTINCT FROM guard THEN
            EXECUTE format('DROP TRIGGER %I ON %s', name, of_table);
        ELSIF NOT present AND name = guard THEN
            EXECUTE format('CREATE TRIGGER %I BEFORE %s ON %s
                            FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()', name, refused, of_table);
        END IF;
    END LOOP;
END $$;
REVOKE EXECUTE ON PROCEDURE set_guard FROM PUBLIC;

-- The two roles get exactly these privileges, written as in GRANT. Other roles keep theirs.
-- The table is locked only if its security or its guard changes.
CREATE OR REPLACE PROCEDURE declare_table(name text, worker text, ingress text, guard text)
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT (SELECT relrowsecurity FROM pg_class WHERE oid = name::regclass) THEN
        CALL keep_stations_apart(ARRAY[name]);
    END IF;
    EXECUTE format('REVOKE ALL ON %1$I FROM sanad_worker, sanad_ingress;
                    GRANT %2$s ON %1$I TO sanad_worker;
                    GRANT %3$s ON %1$I TO sanad_ingress', name, worker, ingress);
    CALL set_guard(name::regclass, guard);
END $$;
REVOKE EXECUTE ON PROCEDURE declare_table FROM PUBLIC;
