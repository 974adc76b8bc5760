-- SMS and webhooks. Managers' settings are rows of the books, written by the billing worker under
-- the station's lock. What became of each message is kept apart, by the program that sends it.

CREATE TYPE sms_language AS ENUM ('ar', 'en');
CREATE TYPE sms_occasion AS ENUM ('invoice', 'void', 'payment', 'reversal', 'reminder');
-- A message only moves rightwards, and stops at any of the last three.
CREATE TYPE sms_state AS ENUM ('withheld', 'sent', 'delivered', 'failed', 'unknown');
CREATE TYPE webhook_state AS ENUM ('enabled', 'disabled', 'removed');

-- SMS --------------------------------------------------------------------------------------------

-- `id` is the station's. A station without a row has the defaults.
CREATE TABLE message_settings (
    station     integer NOT NULL,
    id          uuid NOT NULL,
    language    sms_language NOT NULL,
    quiet_from  text,
    quiet_until text,
    webhooks    integer NOT NULL, -- how many endpoints it has
    PRIMARY KEY (station, id)
);

CREATE TABLE sms_templates (
    station  integer NOT NULL,
    id       uuid NOT NULL, -- a digest of the next two
    occasion sms_occasion NOT NULL,
    language sms_language NOT NULL,
    text     text,          -- null once the default is restored
    PRIMARY KEY (station, id)
);

-- `id` is the subscriber's. Most have no row.
CREATE TABLE sms_preferences (
    station   integer NOT NULL,
    id        uuid NOT NULL,
    event     bigint NOT NULL,
    opted_out boolean NOT NULL,
    language  sms_language,
    PRIMARY KEY (station, id)
);

-- A run's messages are the `debtors` events that follow its own.
CREATE TABLE reminder_runs (
    station         integer NOT NULL,
    id              uuid NOT NULL,
    event           bigint NOT NULL,
    member_id       uuid NOT NULL,
    minimum_balance bigint NOT NULL,
    requested_at    timestamptz NOT NULL,
    debtors         bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (station, id)
);
CREATE INDEX reminder_runs_by_event ON reminder_runs (station, event);

-- How far any lease has reached. What lies between `position` and this may be in Kafka already.
ALTER TABLE relay_cursors ADD tried_through bigint NOT NULL DEFAULT 0;
GRANT UPDATE (tried_through) ON relay_cursors TO sanad_sms, sanad_webhook;

-- A message without a row here is queued or published, as the relay's cursor says.
CREATE TABLE sms_states (
    station    integer NOT NULL,
    state      sms_state NOT NULL,
    event      bigint NOT NULL,
    changed_at timestamptz NOT NULL DEFAULT now(),
    voided_id  uuid, -- the invoice, while it is withheld for being void
    reason     text,
    PRIMARY KEY (station, event)
);
CREATE INDEX sms_states_by_voided ON sms_states (station, voided_id) WHERE voided_id IS NOT NULL;
-- The rare states, which are those that a manager looks for.
CREATE INDEX sms_states_withheld ON sms_states (station, event) WHERE state = 'withheld';
CREATE INDEX sms_states_failed ON sms_states (station, event) WHERE state = 'failed';
CREATE INDEX sms_states_unknown ON sms_states (station, event) WHERE state = 'unknown';

-- An entry stands for as long as the subscriber has that phone.
CREATE TABLE bad_phones (
    station       integer NOT NULL,
    subscriber_id uuid NOT NULL,
    phone         text NOT NULL,
    PRIMARY KEY (station, subscriber_id)
);

-- Gateways drop repeats by this, so it never changes.
CREATE FUNCTION sms_id(m sms) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE m.template
    WHEN 'payment.received' THEN 'payment:' || m.source_id::text || ':received:v1'
    WHEN 'payment.reversed' THEN 'payment:' || m.source_id::text || ':reversed:v1'
    WHEN 'invoice.issued' THEN 'invoice:' || m.source_id::text || ':issued:v1'
    WHEN 'invoice.voided' THEN 'invoice:' || m.source_id::text || ':voided:v1'
    WHEN 'reminder.queued'
        THEN 'reminder:' || m.source_id::text || ':' || m.subscriber_id::text || ':v1' END;

CREATE FUNCTION occasion_of(template event_type) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE template WHEN 'payment.received' THEN 'payment' WHEN 'payment.reversed' THEN 'reversal'
                     WHEN 'invoice.issued' THEN 'invoice' WHEN 'invoice.voided' THEN 'void'
                     WHEN 'reminder.queued' THEN 'reminder' END;

CREATE FUNCTION templates_in_force(of_station bigint)
    RETURNS TABLE (occasion sms_occasion, language sms_language, text text, is_default boolean)
    LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT usual.occasion, usual.language, coalesce(own.text, usual.text), own.text IS NULL
    FROM (VALUES
        ('invoice'::sms_occasion, 'ar'::sms_language,
                           '{station} - صدرت فاتورتك بمبلغ {amount} {currency} - {standing}'),
        ('void',     'ar', '{station} - أُلغيت فاتورتك بمبلغ {amount} {currency} - {standing}'),
        ('payment',  'ar', '{station} - استلمنا منك {amount} {currency} - {standing}'),
        ('reversal', 'ar', '{station} - أُلغي سندك بمبلغ {amount} {currency} - {standing}'),
        ('reminder', 'ar', '{station} - نذكّرك بسداد {amount} {currency}'),
        ('invoice',  'en', '{station}: your bill is {amount} {currency}. {standing}.'),
        ('void',     'en', '{station}: your bill of {amount} {currency} is cancelled. {standing}.'),
        ('payment',  'en', '{station}: we received {amount} {currency}. {standing}.'),
        ('reversal', 'en', '{station}: your payment of {amount} {currency} is reversed. {standing}.'),
        ('reminder', 'en', '{station}: a reminder that {amount} {currency} is due.')
    ) usual (occasion, language, text)
    LEFT JOIN sms_templates own ON own.station = of_station AND own.occasion = usual.occasion
                               AND own.language = usual.language;
END;

-- The quiet hours that `moment` is in, or else the next ones.
CREATE FUNCTION quiet_hours(quiet_from time, quiet_until time, zone text, moment timestamptz)
    RETURNS TABLE (starts_at timestamptz, ends_at timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT (last_day - (quiet_from > quiet_until)::integer + quiet_from) AT TIME ZONE zone,
           (last_day + quiet_until) AT TIME ZONE zone
    FROM (SELECT clock::date + (clock::time >= quiet_until)::integer AS last_day
          FROM timezone(zone, moment) clock) ending;
END;

-- These cursors stand still, and what waits behind them is no backlog.
CREATE FUNCTION relay_is_paused(relay text, s stations) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF relay <> 'sms' THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM message_settings m,
                               quiet_hours(m.quiet_from::time, m.quiet_until::time, s.timezone, now())
                   WHERE m.station = s.station AND starts_at <= now());
END $$;

CREATE FUNCTION sms_state_text(m sms, stored sms_state) RETURNS text LANGUAGE sql STABLE
RETURN coalesce(stored::text, (SELECT CASE WHEN m.event > position THEN 'queued' ELSE 'published' END
                               FROM relay_cursors WHERE station = m.station AND relay = 'sms'));

-- The messages that tell of these entries. An index would slow every payment, and none is needed:
-- entries and events are numbered in the same order, and mostly in step. So a probe that misses by
-- n entries is followed by one n events away. If twelve such guesses fail, the rest is halved.
-- A probe jumps over a run of reminders, but walks over other events that have no message. A log
-- begins with an import's worth of those, so no guess goes more than half way to its start.
-- Arithmetic is not leakproof, so `aim` and `start` reach an index only as a subquery's columns.
CREATE FUNCTION messages_about(entries ledger[]) RETURNS SETOF sms LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE search (entry, low, high, guess, probes, found) AS (
        SELECT number, 1::bigint, (SELECT last_event FROM stations), NULL::bigint, 0, NULL::bigint
        FROM unnest(entries) WHERE kind IN ('invoice', 'void', 'payment', 'reversal')
        UNION ALL
        SELECT s.entry, CASE WHEN probe.entry < s.entry THEN probe.number + 1 ELSE low END,
               CASE WHEN probe.entry < s.entry THEN high ELSE aim - 1 END,
               CASE WHEN probe.entry < s.entry THEN probe.number + (s.entry - probe.entry)
                    WHEN probe.entry > s.entry THEN aim - least(probe.entry - s.entry, aim / 2) END,
               probes + 1, CASE WHEN probe.entry = s.entry THEN probe.number END
        FROM (SELECT *, greatest(aim, (SELECT event + debtors FROM reminder_runs WHERE event <= aim
                                       ORDER BY event DESC LIMIT 1)) AS start
              FROM (SELECT *, CASE WHEN probes < 12 AND guess BETWEEN low AND high
                                   THEN guess ELSE (low + high) / 2 END AS aim
                    FROM search WHERE low <= high AND found IS NULL OFFSET 0) aimed
              OFFSET 0) s
        LEFT JOIN LATERAL (
            SELECT number, CASE type
                WHEN 'invoice.issued' THEN (SELECT entry FROM invoices WHERE id = subject_id)
                WHEN 'payment.received' THEN (SELECT entry FROM payments WHERE id = subject_id)
                ELSE (SELECT entry FROM reversals WHERE document_id = subject_id) END AS entry
            FROM events
            WHERE number BETWEEN start AND high
              AND type IN ('invoice.issued', 'invoice.voided', 'payment.received', 'payment.reversed')
            ORDER BY number LIMIT 1) probe ON true
    )
    SELECT m.* FROM search, LATERAL (SELECT * FROM sms WHERE event = found LIMIT 1) m
    WHERE found IS NOT NULL;
END;

-- Found by halving, since a run's messages are in the order of their subscribers' ids.
CREATE FUNCTION reminders_to(subscriber uuid) RETURNS SETOF sms LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE halving (low, high, probe) AS (
        SELECT event + 1, event + debtors, NULL::sms FROM reminder_runs
        UNION ALL
        SELECT CASE WHEN (m).subscriber_id <= subscriber THEN (m).event + 1 ELSE low END,
               CASE WHEN (m).subscriber_id >= subscriber THEN (m).event - 1 ELSE high END, m
        FROM (SELECT *, (low + high) / 2 AS middle FROM halving WHERE low <= high OFFSET 0) h,
            LATERAL (SELECT m FROM sms m WHERE event = middle LIMIT 1) probed
    )
    SELECT (probe).* FROM halving WHERE (probe).subscriber_id = subscriber;
END;

CREATE FUNCTION reminder_run_json(r reminder_runs, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT r.id, r.member_id, money_text(r.minimum_balance, digits) AS minimum_balance,
           time_text(r.requested_at) AS requested_at, r.debtors) item);

-- The gateway ------------------------------------------------------------------------------------

-- All that sanad-sms-gateway has: it knows nothing of the books. A row is kept for ever, without
-- its text once it has left, so that no repeat of its id is sent.
CREATE TYPE gateway_state AS ENUM (
    'waiting', 'sending', 'sent', 'delivered', 'failed', 'unknown', 'withheld');
CREATE TABLE gateway_messages (
    number        bigint NOT NULL,
    due_at        timestamptz NOT NULL, -- to be sent, or if `sending`, to be given up
    quiet_from    timestamptz,
    quiet_until   timestamptz,
    station_id    uuid NOT NULL,
    subscriber_id uuid,
    state         gateway_state NOT NULL DEFAULT 'waiting',
    attempts      smallint NOT NULL DEFAULT 0,
    can_wait      boolean NOT NULL, -- a reminder
    unreported    boolean NOT NULL DEFAULT false,
    id            text COLLATE "C" PRIMARY KEY, -- "<station_id>/<id>": ids are a station's own
    recipient     text COLLATE "C",
    text          text,
    reason        text
);
CREATE INDEX gateway_waiting ON gateway_messages (station_id, can_wait, due_at, number)
    WHERE state = 'waiting';
CREATE INDEX gateway_sending ON gateway_messages (due_at) WHERE state = 'sending';
-- The messages that a later one to the same phone must not overtake.
CREATE INDEX gateway_ahead ON gateway_messages (recipient, station_id, number)
    WHERE state = 'sending' OR state = 'waiting' AND NOT can_wait;
CREATE INDEX gateway_by_subscriber ON gateway_messages (subscriber_id, station_id, number);
CREATE INDEX gateway_unreported ON gateway_messages (due_at) WHERE unreported;

-- One row: the instances together have used the rate limit up to this time.
CREATE TABLE gateway_pace (used_until timestamptz NOT NULL);
INSERT INTO gateway_pace VALUES ('-infinity');

-- Webhooks ---------------------------------------------------------------------------------------

-- The secrets are sealed.
CREATE TABLE webhooks (
    station               integer NOT NULL,
    id                    uuid NOT NULL,
    event                 bigint NOT NULL,
    state                 webhook_state NOT NULL,
    name                  text,
    url                   text NOT NULL,
    event_types           text NOT NULL, -- patterns, separated by single spaces
    secret                bytea,
    previous_secret       bytea,
    previous_secret_until timestamptz,
    PRIMARY KEY (station, id)
);

-- Every event up to `position` has had its first attempt.
CREATE TABLE webhook_cursors (
    station       integer NOT NULL,
    webhook_id    uuid NOT NULL,
    position      bigint NOT NULL,
    leased_until  timestamptz NOT NULL DEFAULT '-infinity',
    paused_until  timestamptz NOT NULL DEFAULT '-infinity',
    failing_since timestamptz,
    given_up      text, -- why the deliverer disabled it: 'gone' or 'failing'
    PRIMARY KEY (station, webhook_id)
) WITH (fillfactor = 50);

-- Deliveries that failed and will be tried again, and replays.
CREATE TABLE webhook_retries (
    station    integer NOT NULL,
    attempts   integer NOT NULL,
    webhook_id uuid NOT NULL,
    event      bigint NOT NULL,
    due_at     timestamptz NOT NULL,
    PRIMARY KEY (station, webhook_id, event)
);
CREATE INDEX webhook_retries_by_time ON webhook_retries (station, webhook_id, due_at);

CREATE TABLE webhook_attempts (
    station      integer NOT NULL,
    attempt      smallint NOT NULL,
    status       smallint, -- null if there was no answer
    webhook_id   uuid NOT NULL,
    number       bigint GENERATED ALWAYS AS IDENTITY,
    event        bigint NOT NULL,
    attempted_at timestamptz NOT NULL,
    retry_at     timestamptz,
    duration_ms  integer NOT NULL,
    error        text,
    PRIMARY KEY (station, webhook_id, number)
);

CREATE FUNCTION webhook_patterns(event_types text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN string_to_array(translate(event_types, '*', '%'), ' ');

CREATE FUNCTION webhook_json(of_webhook uuid) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT w.id, w.url, w.event_types, w.name,
           time_text(w.previous_secret_until) AS previous_secret_until,
           w.state = 'enabled' AND c.given_up IS NULL AS enabled,
           CASE WHEN w.state = 'disabled' THEN 'manager' ELSE c.given_up END AS disabled_by,
           time_text(c.failing_since) AS failing_since, c.position,
           (SELECT count(*) FROM webhook_retries WHERE webhook_id = w.id) AS retries
    FROM webhooks w, webhook_cursors c
    WHERE w.id = of_webhook AND c.webhook_id = w.id) item);

-- Who may touch what -----------------------------------------------------------------------------

DO $$
DECLARE
    name text;
BEGIN
    IF to_regrole('sanad_sms_gateway') IS NULL THEN
        CREATE ROLE sanad_sms_gateway LOGIN;
    END IF;
    CALL keep_stations_apart('{relay_cursors, message_settings, sms_templates, sms_preferences,
        reminder_runs, sms_states, bad_phones, webhooks, webhook_cursors, webhook_retries,
        webhook_attempts}', workers => 'sanad_worker, sanad_sms, sanad_webhook');
    FOREACH name IN ARRAY '{subscribers, invoices, payments, adjustments}'::text[] LOOP
        EXECUTE format('CREATE POLICY messages ON %I FOR SELECT TO sanad_sms, sanad_webhook
                        USING (true)', name);
    END LOOP;
END $$;

REVOKE SELECT ON webhooks FROM sanad_ingress;
GRANT SELECT (station, id, event, state, name, url, event_types, previous_secret_until) ON webhooks
    TO sanad_ingress;

GRANT SELECT, INSERT, UPDATE ON message_settings, sms_templates, sms_preferences, reminder_runs,
    webhooks, webhook_cursors, webhook_retries TO sanad_worker;
GRANT DELETE ON webhook_cursors TO sanad_worker;

GRANT SELECT ON events, message_settings, sms_templates, sms_preferences TO sanad_sms;
GRANT SELECT (station, id, name, phone, account_number, balance) ON subscribers TO sanad_sms;
GRANT SELECT (station, id, number, previous_reading, reading, consumption, reversal_id) ON invoices
    TO sanad_sms;
GRANT SELECT, INSERT, UPDATE ON sms_states, bad_phones TO sanad_sms;

GRANT SELECT ON schema_migrations TO sanad_sms_gateway;
GRANT SELECT, INSERT, UPDATE ON gateway_messages TO sanad_sms_gateway;
GRANT SELECT, UPDATE ON gateway_pace TO sanad_sms_gateway;

GRANT SELECT ON webhooks TO sanad_webhook;
GRANT SELECT (station, id, amount) ON invoices, payments, adjustments TO sanad_webhook;
GRANT SELECT, UPDATE ON webhook_cursors TO sanad_webhook;
GRANT SELECT, INSERT, UPDATE, DELETE ON webhook_retries TO sanad_webhook;
GRANT SELECT, INSERT, DELETE ON webhook_attempts TO sanad_webhook;
