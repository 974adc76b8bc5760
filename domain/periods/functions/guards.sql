-- What the database refuses of a close, and after one.

CREATE OR REPLACE FUNCTION refuse_entry_in_closed_period() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM posted GROUP BY station
               HAVING min(effective_at) < (SELECT closed_until FROM stations
                                           WHERE stations.station = posted.station)) THEN
        RAISE check_violation USING MESSAGE = 'an entry is dated inside a closed period',
                                    CONSTRAINT = 'ledger_open_period';
    END IF;
    RETURN NULL;
END $$;

-- A close calls this for a balance that bigint cannot hold. Backdated amounts can add up to more than
-- any balance ever was.
CREATE OR REPLACE FUNCTION refuse_overflow() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = 'an amount is larger than the books can hold',
                                CONSTRAINT = 'amount_overflow';
END $$;
