-- What sanad-monitor and `sanad status` ask. The monitor's role sees these and no station's rows.

CREATE OR REPLACE FUNCTION outbox_seconds(of_relay text) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT seconds_since(min(next.recorded_at))
        FROM relay_cursors c JOIN stations s USING (station),
        LATERAL (SELECT recorded_at FROM events
                 WHERE station = c.station AND number = c.position + 1 LIMIT 1) next
        WHERE c.relay = of_relay AND c.position < s.last_event AND NOT relay_is_paused(c.relay, s));

-- The figures of the fleet's health. The monitor of 0.1.0 calls it by this name during an upgrade.
CREATE OR REPLACE FUNCTION vitals()
RETURNS TABLE (recovery_needed bigint, failed_commands bigint, sms_seconds bigint, events_seconds bigint,
               unknowns bigint, unknown_seconds bigint, orders bigint, resends bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = "$user", public, pg_temp
BEGIN ATOMIC
    SELECT (SELECT count(*) FROM recovery WHERE needed),
           (SELECT count(*) FROM refusals WHERE code = 'COMMAND_FAILED' AND resolution IS NULL),
           outbox_seconds('sms'), outbox_seconds('events'), unknown.*, sent.*
    FROM (SELECT count(*), seconds_since(min(unknown_since))
          FROM provider_attempts WHERE state = 'outcome_unknown') unknown,
         (SELECT count(*) FILTER (WHERE again IS NULL) AS orders, count(again) AS resends
          FROM provider_sends s
          LEFT JOIN LATERAL (SELECT true AS again FROM provider_sends
                             WHERE station = s.station AND attempt_id = s.attempt_id
                               AND number < s.number AND step = s.step LIMIT 1) earlier ON true
          WHERE at > now() - interval '15 minutes') sent;
END;
REVOKE EXECUTE ON FUNCTION vitals FROM PUBLIC;
GRANT EXECUTE ON FUNCTION vitals TO sanad_monitor;

-- The lines that do not match, in each account's latest bank statement of the last 40 days.
CREATE OR REPLACE FUNCTION reconciliation_differences() RETURNS bigint
    LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT count(*)
        FROM (SELECT DISTINCT ON (station, provider) station, public_id FROM statements
              WHERE received_at > now() - interval '40 days'
              ORDER BY station, provider, event DESC) latest,
             compare_statement(station, public_id)
        WHERE result <> 'matched');
REVOKE EXECUTE ON FUNCTION reconciliation_differences FROM PUBLIC;
GRANT EXECUTE ON FUNCTION reconciliation_differences TO sanad_monitor;

CREATE OR REPLACE FUNCTION list_holds()
RETURNS TABLE (station_id uuid, station_name text, key uuid, operation text, seconds bigint, cause text,
               at_fault boolean)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT s.id, s.name, h.key, h.operation, seconds_since(h.arrived_at), h.cause, h.at_fault
    FROM held_stations h JOIN stations s USING (station) ORDER BY h.arrived_at;
END;
REVOKE EXECUTE ON FUNCTION list_holds FROM PUBLIC;
GRANT EXECUTE ON FUNCTION list_holds TO sanad_monitor;
