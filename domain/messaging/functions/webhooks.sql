-- An endpoint's event patterns, and the endpoint as the API shows it.

CREATE OR REPLACE FUNCTION webhook_patterns(event_types text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN string_to_array(translate(event_types, '*', '%'), ' ');

CREATE OR REPLACE FUNCTION webhook_json(of_webhook uuid) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT w.id, w.url, w.event_types, w.name,
           time_text(w.previous_secret_until) AS previous_secret_until,
           w.state = 'enabled' AND c.given_up IS NULL AS enabled,
           CASE WHEN w.state = 'disabled' THEN 'manager' ELSE c.given_up END AS disabled_by,
           time_text(c.failing_since) AS failing_since, c.position,
           (SELECT count(*) FROM webhook_retries WHERE webhook_id = w.id) AS retries
    FROM webhooks w, webhook_cursors c
    WHERE w.id = of_webhook AND c.webhook_id = w.id) item);
