-- A check value for a feed's cursor. It differs from that of the event with the same number in another
-- station, or after a restore. A recovery may change any row, so it changes every stamp.
CREATE OR REPLACE FUNCTION event_stamp(of_event bigint) RETURNS bigint LANGUAGE sql STABLE
    RETURN (SELECT epoch FROM recovery)
           + coalesce((SELECT time_cursor(recorded_at) FROM events WHERE number = of_event), 0);
