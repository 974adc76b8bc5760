-- What an autoscaler may know: how much work is due, and nothing of whose it is. Each count leaves
-- out what one more instance could not help with.

CREATE OR REPLACE FUNCTION due_provider_calls() RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT coalesce(sum(least(due.calls, account.concurrency)), 0)
        FROM (SELECT station, provider, count(*) AS calls FROM provider_attempts
              WHERE next_call_at <= now() GROUP BY station, provider) due
        JOIN provider_accounts account USING (station, provider));
REVOKE EXECUTE ON FUNCTION due_provider_calls FROM PUBLIC;
GRANT EXECUTE ON FUNCTION due_provider_calls TO sanad_scaler;

-- One instance at a time publishes a station's events, so a station counts for one round of them.
-- relay_is_paused looks its tables up as it runs, and must not find the caller's temporary ones.
CREATE OR REPLACE FUNCTION due_events(of_relay text) RETURNS bigint
    LANGUAGE sql STABLE SECURITY DEFINER
SET search_path = "$user", public, pg_temp
RETURN (SELECT coalesce(sum(least(s.last_event - c.position, 2000)), 0)
        FROM relay_cursors c JOIN stations s USING (station)
        WHERE c.relay = of_relay AND c.position < s.last_event AND NOT relay_is_paused(c.relay, s));
REVOKE EXECUTE ON FUNCTION due_events FROM PUBLIC;
GRANT EXECUTE ON FUNCTION due_events TO sanad_scaler;

-- Counts endpoints, since each is served by one instance at a time.
CREATE OR REPLACE FUNCTION due_webhooks() RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT count(*)
        FROM webhook_cursors c
        JOIN stations s USING (station)
        JOIN webhooks w ON w.station = c.station AND w.id = c.webhook_id
        WHERE w.state = 'enabled' AND c.given_up IS NULL AND c.paused_until < now()
          AND (c.position < s.last_event
               OR EXISTS (SELECT FROM webhook_retries r
                          WHERE r.station = c.station AND r.webhook_id = c.webhook_id
                            AND r.due_at <= now())));
REVOKE EXECUTE ON FUNCTION due_webhooks FROM PUBLIC;
GRANT EXECUTE ON FUNCTION due_webhooks TO sanad_scaler;
