-- What sanad-monitor and `sanad status` ask. The monitor's role sees these totals and no station's rows.

CREATE TYPE letter_state AS ENUM ('replayed', 'dismissed');

-- The records of sanad.dead-letters that an operator has dealt with. A new topic uses the same
-- offsets again, so a row says nothing about a letter that was written after `closed_at`.
CREATE TABLE closed_letters (
    partition integer NOT NULL,
    "offset"  bigint NOT NULL,
    state     letter_state NOT NULL,
    closed_at timestamptz NOT NULL,
    note      text,
    PRIMARY KEY (partition, "offset")
);

CREATE INDEX refusals_failed ON refusals (station) WHERE code = 'COMMAND_FAILED' AND resolution IS NULL;

-- The calls that carried an order to a provider, or tried to.
CREATE VIEW provider_sends AS
    SELECT station, attempt_id, number, step, at FROM provider_evidence
    WHERE step IN ('prepare', 'submit') AND finding NOT IN ('held_back', 'shut_out');
CREATE INDEX provider_sends_by_time ON provider_evidence (at) WHERE step IN ('prepare', 'submit');

CREATE FUNCTION seconds_since(instant timestamptz) RETURNS bigint LANGUAGE sql STABLE
    RETURN greatest(floor(extract(epoch FROM now() - instant)), 0); -- 0 for null

CREATE FUNCTION outbox_seconds(of_relay text) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT seconds_since(min(next.recorded_at))
        FROM relay_cursors c JOIN stations s USING (station),
        LATERAL (SELECT recorded_at FROM events
                 WHERE station = c.station AND number = c.position + 1 LIMIT 1) next
        WHERE c.relay = of_relay AND c.position < s.last_event AND NOT relay_is_paused(c.relay, s));

CREATE FUNCTION vitals()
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

-- In each account's latest statement, while it is fresh.
CREATE FUNCTION reconciliation_differences() RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT count(*)
        FROM (SELECT DISTINCT ON (station, provider) station, public_id FROM statements
              WHERE received_at > now() - interval '40 days'
              ORDER BY station, provider, event DESC) latest,
             compare_statement(station, public_id)
        WHERE result <> 'matched');

DO $$
BEGIN
    IF to_regrole('sanad_monitor') IS NULL THEN
        CREATE ROLE sanad_monitor LOGIN;
    END IF;
END $$;
REVOKE EXECUTE ON FUNCTION vitals, reconciliation_differences FROM PUBLIC;
GRANT EXECUTE ON FUNCTION vitals, reconciliation_differences TO sanad_monitor;
GRANT SELECT ON schema_migrations, closed_letters TO sanad_monitor;
GRANT SELECT ON recovery TO sanad_monitor;
GRANT EXECUTE ON FUNCTION lacks_witness TO sanad_monitor;
