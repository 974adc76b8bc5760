CREATE OR REPLACE FUNCTION refuse_until_recovered() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE cannot_connect_now USING MESSAGE = 'the database has lost commits: run `sanad recover`';
END $$;

-- The one read across stations: whose token this is. A database that has lost commits may lack a
-- device and shows wrong balances, so the ingress takes it as down.
CREATE OR REPLACE FUNCTION authenticate(token_hashes bytea[])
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
