-- Payments through providers, and the statements that they are reconciled with.

CREATE TYPE provider AS ENUM ('stripe', 'mtn_momo');
CREATE TYPE availability AS ENUM ('enabled', 'disabled');
CREATE TYPE when_open AS ENUM ('queue', 'refuse');
CREATE TYPE provider_state AS ENUM
    ('received', 'processing', 'succeeded', 'failed', 'outcome_unknown', 'refunded');
CREATE TYPE provider_step AS ENUM ('prepare', 'submit', 'query', 'cancel');
CREATE TYPE evidence_source AS ENUM ('call', 'notice', 'statement', 'decision');
CREATE TYPE finding AS ENUM (
    'held_back', 'shut_out', 'not_sent', 'no_answer', 'rejected', 'unsubmitted', 'pending',
    'stalled', 'declined', 'succeeded', 'hint', 'unexpected', 'irrelevant');

-- The bytea columns are sealed under SANAD_SECRET_KEYS.
CREATE TABLE provider_accounts (
    station                 integer NOT NULL REFERENCES stations,
    id                      uuid NOT NULL, -- a digest of the provider's name
    provider                provider NOT NULL,
    public_id               uuid NOT NULL UNIQUE, -- the key that made it; ends its notices' path
    availability            availability NOT NULL,
    when_open               when_open NOT NULL,
    concurrency             integer NOT NULL,
    timeout_seconds         integer NOT NULL,
    deadline_seconds        integer NOT NULL,
    max_unknown_seconds     integer NOT NULL,
    environment             text,
    secret_key              bytea,
    notice_secret           bytea,
    old_notice_secret       bytea,
    old_notice_secret_until timestamptz,
    api_user                bytea,
    api_key                 bytea,
    subscription_key        bytea,
    refund_api_user         bytea,
    refund_api_key          bytea,
    refund_subscription_key bytea,
    PRIMARY KEY (station, id)
);

-- Once it has succeeded it also has a row in `payments`, under the same id.
CREATE TABLE provider_payments (
    station           integer NOT NULL,
    id                uuid NOT NULL,
    event             bigint NOT NULL,
    subscriber_id     uuid NOT NULL,
    member_id         uuid NOT NULL,
    amount            bigint NOT NULL,
    state             provider_state NOT NULL,
    attempt_id        uuid NOT NULL, -- the charge that is current, or that succeeded
    refund_id         uuid,          -- the latest refund's attempt
    fallback_provider provider,      -- until it has been used
    payment_method    text,
    customer          text,
    payer_phone       text,
    created_at        timestamptz NOT NULL,
    deadline          timestamptz NOT NULL, -- for handing it to any provider
    PRIMARY KEY (station, id),
    FOREIGN KEY (station, subscriber_id) REFERENCES subscribers,
    CONSTRAINT provider_payments_check CHECK (amount > 0)
);
CREATE UNIQUE INDEX provider_payments_open_key ON provider_payments (station, subscriber_id)
    WHERE state IN ('received', 'processing', 'outcome_unknown');
CREATE INDEX provider_payments_by_event ON provider_payments (station, event);
CREATE INDEX provider_payments_by_subscriber ON provider_payments (station, subscriber_id, event);
CREATE INDEX provider_payments_open ON provider_payments (station, event)
    WHERE state IN ('received', 'processing', 'outcome_unknown');

-- One charge or refund at one provider. Its id is the key that the provider knows it by.
CREATE TABLE provider_attempts (
    station            integer NOT NULL,
    id                 uuid NOT NULL,
    payment_id         uuid NOT NULL,
    provider           provider NOT NULL,
    refund_key         uuid, -- set for a refund: the key that asked for it
    member_id          uuid NOT NULL,
    reason             text, -- a refund's
    state              provider_state NOT NULL,
    step               provider_step NOT NULL,
    next_call_at       timestamptz,
    calls              integer NOT NULL, -- that have been reported
    sends              integer NOT NULL,
    queries            integer NOT NULL,
    evidence_count     integer NOT NULL,
    maybe_sent         boolean NOT NULL, -- once true, only the provider or a manager can fail it
    started_at         timestamptz NOT NULL,
    deadline           timestamptz NOT NULL,
    escalate_at        timestamptz NOT NULL,
    escalated          boolean NOT NULL, -- its review item has its id
    unknown_since      timestamptz,
    prompted_at        timestamptz, -- the time set for the latest query that a notice prompted
    failure            text,
    provider_reference text,
    reference_digest   uuid,
    PRIMARY KEY (station, id),
    FOREIGN KEY (station, payment_id) REFERENCES provider_payments
);
CREATE INDEX provider_attempts_by_payment ON provider_attempts (station, payment_id);
CREATE INDEX provider_attempts_by_reference ON provider_attempts (station, reference_digest)
    WHERE reference_digest IS NOT NULL;
CREATE INDEX provider_attempts_by_refund ON provider_attempts (station, refund_key)
    WHERE refund_key IS NOT NULL;
CREATE INDEX provider_attempts_due ON provider_attempts (station, provider, next_call_at)
    WHERE next_call_at IS NOT NULL;
CREATE INDEX provider_attempts_next ON provider_attempts (next_call_at) WHERE next_call_at IS NOT NULL;
CREATE INDEX provider_attempts_unknown ON provider_attempts (station, unknown_since)
    WHERE state = 'outcome_unknown';

-- Committed before each call, and removed once that is reported. If it expires first, the call is
-- reported as unanswered. Apart from the attempts, since it needs no station lock.
CREATE TABLE provider_leases (
    station    integer NOT NULL,
    attempt_id uuid NOT NULL,
    provider   provider NOT NULL,
    call       integer NOT NULL,
    lost       boolean NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (station, attempt_id)
);

-- Everything that was ever learnt of an attempt, in order.
CREATE TABLE provider_evidence (
    station     integer NOT NULL,
    attempt_id  uuid NOT NULL,
    number      integer NOT NULL,
    key         uuid NOT NULL, -- of the command that brought it
    source      evidence_source NOT NULL,
    finding     finding NOT NULL,
    state       provider_state NOT NULL, -- the attempt's, afterwards
    at          timestamptz NOT NULL,
    detail      text,
    step        provider_step,
    duration_ms integer,
    breaker     text,
    notice      text,
    member_id   uuid,
    PRIMARY KEY (station, attempt_id, number)
);

-- A statement is kept once, however often it is sent. It is compared with the books when read.
CREATE TABLE statements (
    station     integer NOT NULL,
    id          uuid NOT NULL, -- a digest of its contents
    public_id   uuid NOT NULL,
    event       bigint NOT NULL,
    member_id   uuid NOT NULL,
    provider    text NOT NULL, -- as the ledger has it: without case or spaces
    starts_at   timestamptz NOT NULL,
    until       timestamptz NOT NULL,
    received_at timestamptz NOT NULL,
    PRIMARY KEY (station, id),
    UNIQUE (station, public_id)
);

CREATE TABLE statement_lines (
    station            integer NOT NULL,
    statement_id       uuid NOT NULL, -- its public_id
    place              integer NOT NULL,
    source_row         integer NOT NULL,
    amount             bigint NOT NULL,
    provider_reference text NOT NULL,
    reference_digest   uuid NOT NULL,
    payment_id         uuid, -- the provider payment that it names, if any
    PRIMARY KEY (station, statement_id, place)
);
CREATE INDEX statement_lines_by_reference ON statement_lines (station, reference_digest);
CREATE INDEX statement_lines_by_payment ON statement_lines (station, payment_id)
    WHERE payment_id IS NOT NULL;

DO $$
DECLARE
    tables text[] := '{provider_accounts, provider_payments, provider_attempts, provider_evidence,
                       statements, statement_lines}';
    name text;
BEGIN
    CALL keep_stations_apart(tables);
    FOREACH name IN ARRAY tables LOOP
        EXECUTE format('GRANT SELECT, INSERT ON %1$I TO sanad_worker;
            CREATE TRIGGER keep_history BEFORE DELETE OR TRUNCATE ON %1$I
                FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()', name);
    END LOOP;
END $$;
GRANT UPDATE ON provider_accounts, provider_payments, provider_attempts TO sanad_worker;
GRANT SELECT, INSERT, UPDATE, DELETE ON provider_leases TO sanad_worker;

-- The ingress holds the sealing key, so it sees no credential but those that notices are signed with.
REVOKE SELECT ON provider_accounts FROM sanad_ingress;
GRANT SELECT (station, provider, public_id, availability, when_open, concurrency, timeout_seconds,
              deadline_seconds, max_unknown_seconds, environment) ON provider_accounts TO sanad_ingress;

CREATE FUNCTION notice_account(account_id uuid)
RETURNS TABLE (station integer, station_id uuid, provider provider, secret bytea, old_secret bytea)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT s.station, s.id, a.provider, a.notice_secret,
           CASE WHEN now() < a.old_notice_secret_until THEN a.old_notice_secret END
    FROM provider_accounts a JOIN stations s ON s.station = a.station
    WHERE a.public_id = account_id;
END;
REVOKE EXECUTE ON FUNCTION notice_account FROM PUBLIC;
GRANT EXECUTE ON FUNCTION notice_account TO sanad_ingress;

-- Financial facts move one way, whatever the rules may get wrong.
CREATE TRIGGER facts_move_one_way BEFORE UPDATE OF state ON provider_payments FOR EACH ROW
    WHEN (OLD.state = 'refunded' AND NEW.state <> 'refunded'
          OR OLD.state = 'succeeded' AND NEW.state NOT IN ('succeeded', 'refunded'))
    EXECUTE FUNCTION refuse_change();

-- Each line of a statement against the books as they are now, then each transfer in its dates that
-- no line names.
CREATE FUNCTION compare_statement(of_station integer, statement uuid)
RETURNS TABLE (place bigint, result text, source_row integer, provider_reference text,
               stated bigint, payment_id uuid, recorded bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH named AS (
        SELECT l.place, l.source_row, l.provider_reference, l.amount AS stated, p.id,
               p.amount AS recorded,
               row_number() OVER (PARTITION BY coalesce(p.id, l.reference_digest)
                                  ORDER BY l.place) > 1 AS repeated
        FROM statement_lines l
        LEFT JOIN LATERAL (
            (SELECT id, amount FROM payments WHERE station = of_station AND id = l.payment_id)
            UNION ALL
            (SELECT id, amount FROM payments
             WHERE station = of_station AND reference_digest = l.reference_digest
               AND reversal_id IS NULL)
            LIMIT 1) p ON true
        WHERE l.station = of_station AND l.statement_id = statement
    ), transfers AS (
        SELECT e.number, p.id, p.amount, p.provider_reference
        FROM statements s
        JOIN ledger e ON e.station = s.station AND e.kind = 'payment' AND e.debit = 'clearing'
             AND e.provider = s.provider AND e.effective_at >= s.starts_at
             AND e.occurred_at >= s.starts_at AND e.occurred_at < s.until,
        LATERAL (SELECT * FROM payments WHERE station = of_station AND id = e.document_id LIMIT 1) p
        WHERE s.station = of_station AND s.public_id = statement AND p.reversal_id IS NULL
          -- One that was settled late is dated after the statement that has it.
          AND (SELECT true FROM statement_lines WHERE station = of_station AND payment_id = p.id
               LIMIT 1) IS NULL
    )
    SELECT coalesce(l.place, 1000000 + t.number),
           CASE WHEN l.place IS NULL THEN 'missing_in_statement' WHEN repeated THEN 'repeated'
                WHEN l.id IS NULL THEN 'missing_in_books' WHEN recorded <> stated THEN 'wrong_amount'
                ELSE 'matched' END,
           source_row, coalesce(l.provider_reference, t.provider_reference), stated,
           coalesce(l.id, t.id), coalesce(recorded, t.amount)
    FROM named l FULL JOIN transfers t ON t.id = l.id; -- never a nested loop, whatever is estimated
END;

-- What the API shows -------------------------------------------------------------------------------

CREATE FUNCTION evidence_json(e provider_evidence) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT time_text(e.at) AS at, e.source, e.step, e.finding, e.detail, e.state, e.duration_ms,
           e.breaker, e.notice, e.member_id) item);

CREATE FUNCTION attempt_json(a provider_attempts) RETURNS json LANGUAGE sql STABLE STRICT
RETURN (SELECT to_json(item) FROM (
    SELECT a.id, CASE WHEN a.refund_key IS NULL THEN 'charge' ELSE 'refund' END AS kind,
           a.refund_key AS key, a.provider, a.state, a.provider_reference,
           CASE WHEN a.state = 'failed' THEN a.failure END AS failure, a.calls,
           time_text(a.started_at) AS started_at, time_text(a.deadline) AS deadline,
           CASE WHEN a.state = 'outcome_unknown' THEN json_build_object(
               'owner', CASE WHEN a.escalated THEN 'manager' ELSE 'sanad' END,
               'since', time_text(a.unknown_since),
               'next_query_at', time_text(a.next_call_at),
               'decide_by', time_text(a.escalate_at),
               'last_evidence', (SELECT evidence_json(e) FROM provider_evidence e
                                 WHERE e.station = a.station AND e.attempt_id = a.id
                                 ORDER BY number DESC LIMIT 1)) END AS unknown
    ) item);

CREATE FUNCTION provider_payment_json(p provider_payments, digits integer) RETURNS json
    LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT p.id, p.subscriber_id, p.member_id, money_text(p.amount, digits) AS amount, a.provider,
           p.state,
           CASE WHEN p.state IN ('succeeded', 'refunded') THEN a.provider_reference END
               AS provider_reference,
           '/v1/provider-payments/' || p.id AS status_path,
           CASE WHEN p.state IN ('received', 'processing', 'outcome_unknown') THEN 'query' END AS action,
           CASE WHEN p.state = 'failed' THEN a.failure END AS failure,
           attempt_json(a) -> 'unknown' AS unknown,
           (SELECT attempt_json(r) FROM provider_attempts r
            WHERE r.station = p.station AND r.id = p.refund_id) AS refund,
           time_text(p.created_at) AS created_at
    FROM provider_attempts a WHERE a.station = p.station AND a.id = p.attempt_id) item);

CREATE FUNCTION statement_json(s statements, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT s.public_id AS id, s.provider, time_text(s.starts_at) AS "from", time_text(s.until) AS until,
           s.member_id, time_text(s.received_at) AS received_at,
           count(*) FILTER (WHERE result = 'matched') AS matched,
           count(*) FILTER (WHERE result = 'missing_in_books') AS missing_in_books,
           count(*) FILTER (WHERE result = 'missing_in_statement') AS missing_in_statement,
           count(*) FILTER (WHERE result = 'wrong_amount') AS wrong_amount,
           count(*) FILTER (WHERE result = 'repeated') AS repeated,
           money_text(coalesce(sum(stated), 0), digits) AS stated,
           money_text(coalesce(sum(recorded) FILTER (WHERE result <> 'repeated'), 0), digits) AS recorded
    FROM compare_statement(s.station, s.public_id)) item);
