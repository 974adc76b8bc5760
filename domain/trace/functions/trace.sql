-- What `sanad trace` and the API tell of one operation, under row-level security.

-- What an operation made or acted on. A void, a refund, a notice and a refusal that was later
-- posted each lead to the invoice or the payment.
CREATE OR REPLACE FUNCTION traced_document(r receipts) RETURNS uuid LANGUAGE sql STABLE
RETURN coalesce(
    (SELECT id FROM invoices WHERE id = r.id),
    (SELECT document_id FROM reversals WHERE id = r.id),
    (SELECT payment_id FROM provider_attempts WHERE refund_key = r.id LIMIT 1),
    (SELECT first.payment_id FROM refusals own JOIN refusals first ON first.id = own.first_id
     WHERE own.id = r.id),
    CASE WHEN r.operation IN ('provider.call', 'provider.notice', 'provider_payment.decide')
         THEN (SELECT a.payment_id FROM provider_evidence e
               JOIN provider_attempts a ON a.id = e.attempt_id WHERE e.key = r.id LIMIT 1) END,
    (SELECT payment_id FROM provider_attempts
     WHERE id = (SELECT (request ->> 'attempt_id')::uuid FROM refusals WHERE id = r.id)),
    r.id);

-- The entries of a document and of its reversal. For a subscriber, their latest fifty.
CREATE OR REPLACE FUNCTION traced_entries(key uuid, document uuid) RETURNS SETOF ledger
    LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT e.* FROM (
        @traced_entries@
        UNION SELECT entry FROM reversals WHERE document_id = document
        UNION SELECT entry FROM reversals WHERE id = key
        UNION (SELECT number FROM (SELECT number FROM ledger WHERE subscriber_id = document
                                   OFFSET 0) own
               ORDER BY number DESC LIMIT 50)) posted,
        LATERAL (SELECT * FROM ledger WHERE number = posted.entry LIMIT 1) e;
END;

-- A provider payment comes first, since it shares its id with the payment that it becomes.
CREATE OR REPLACE FUNCTION document_json(document uuid, digits integer) RETURNS json
    LANGUAGE sql STABLE
RETURN coalesce(
    (SELECT provider_payment_json(p, digits) FROM provider_payments p WHERE id = document),
    (@traced_json@
     LIMIT 1));

-- The budget is for handing the attempt over; queries may go on past it. `breaker` is as the last
-- call found it.
CREATE OR REPLACE FUNCTION traced_attempt(a provider_attempts) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT (left(attempt_json(a)::text, -1) || ',' || substr(to_json(more)::text, 2))::json FROM (
    SELECT milliseconds(a.deadline - a.started_at) AS budget_ms,
           milliseconds(CASE WHEN a.state IN ('succeeded', 'failed')
                             THEN min(at) FILTER (WHERE e.state = a.state)
                             ELSE now() END - a.started_at) AS used_ms,
           coalesce(sum(duration_ms), 0) AS in_calls_ms,
           (array_agg(breaker ORDER BY number DESC) FILTER (WHERE breaker IS NOT NULL))[1] AS breaker,
           coalesce(array_agg(evidence_json(e) ORDER BY number), '{}') AS evidence
    FROM provider_evidence e WHERE attempt_id = a.id) more);

-- What each statement that names a payment, or covers its date, makes of it.
CREATE OR REPLACE FUNCTION traced_reconciliation(document uuid, digits integer) RETURNS json[]
    LANGUAGE sql STABLE
RETURN ARRAY(
    WITH naming AS (
        SELECT statement_id, place FROM statement_lines WHERE payment_id = document
        UNION
        SELECT statement_id, place FROM statement_lines
        WHERE reference_digest = (SELECT reference_digest FROM payments WHERE id = document)
    ), concerned AS MATERIALIZED (
        SELECT * FROM statements s
        WHERE public_id IN (SELECT statement_id FROM naming)
           OR EXISTS (SELECT FROM ledger e
                      WHERE number = (SELECT entry FROM payments WHERE id = document)
                        AND e.provider = s.provider
                        AND occurred_at >= s.starts_at AND occurred_at < s.until)
    )
    SELECT json_build_object('statement_id', s.public_id, 'provider', s.provider, 'row', source_row,
                             'provider_reference', provider_reference,
                             'stated', money_text(stated, digits), 'result', result)
    FROM concerned s, compare_statement(s.station, s.public_id) line
    WHERE line.payment_id = document OR (s.public_id, line.place) IN (TABLE naming)
    ORDER BY s.event, line.place);

-- One operation's whole story. Unless `sender` is null, another member's looks as if never sent.
CREATE OR REPLACE FUNCTION trace(of_id uuid, sender uuid) RETURNS json LANGUAGE sql STABLE
RETURN coalesce((
    WITH receipt AS MATERIALIZED (
        SELECT r.*, traced_document(r) AS document,
               (SELECT currency_digits FROM stations)::integer AS digits
        FROM receipts r
        WHERE id = (SELECT coalesce((SELECT id FROM receipts WHERE id = of_id),
                                    (SELECT coalesce(refund_key, payment_id)
                                     FROM provider_attempts WHERE id = of_id),
                                    (SELECT CASE operation
                                            WHEN 'provider.review' THEN right(path, 36)
                                            WHEN 'recovery.review' THEN request ->> 'key' END::uuid
                                     FROM refusals WHERE id = of_id)))
          AND (sender IS NULL OR member_id = sender)
    ), attempts AS MATERIALIZED (
        SELECT a, id, provider_reference, started_at FROM provider_attempts a
        WHERE payment_id = (SELECT document FROM receipt)
    ), entries AS MATERIALIZED ( -- a second charge is posted under its attempt's id
        SELECT DISTINCT e.*
        FROM receipt, unnest(document || ARRAY(SELECT id FROM attempts)) posted,
            traced_entries(receipt.id, posted) e
    ), evidence AS MATERIALIZED (
        SELECT e, e.* FROM provider_evidence e WHERE attempt_id = ANY (ARRAY(SELECT id FROM attempts))
    ), reviewed AS MATERIALIZED (
        SELECT r, r.* FROM refusals r WHERE first_id = ANY (ARRAY(
            SELECT first_id FROM refusals
            WHERE id = ANY (ARRAY(SELECT id FROM receipt UNION SELECT id FROM attempts
                                  UNION SELECT key FROM evidence))
            UNION SELECT first_id FROM refusals WHERE resolution_id = (SELECT id FROM receipt)
            UNION SELECT replaces FROM payments WHERE id = (SELECT document FROM receipt)
            UNION SELECT first_id FROM refusals
            WHERE operation = 'recovery.review' AND request ->> 'key' = (SELECT id::text FROM receipt)
            UNION SELECT first_id FROM refusals
            WHERE operation IN ('provider.notice', 'provider.review') AND EXISTS (TABLE attempts)
              AND (path = (SELECT '/v1/provider-payments/' || document FROM receipt)
                   OR CASE WHEN operation = 'provider.notice'
                           THEN request ->> 'attempt_id' IN (SELECT id::text FROM attempts)
                                OR request ->> 'provider_reference'
                                   IN (SELECT provider_reference FROM attempts) END)))
    ), subscriber AS MATERIALIZED (
        SELECT s FROM subscribers s WHERE id = (
            SELECT coalesce((SELECT subscriber_id FROM entries LIMIT 1),
                            (SELECT subscriber_id FROM provider_payments WHERE id = document),
                            (SELECT subscriber_id FROM meters WHERE id = document),
                            (SELECT (request ->> 'subscriber_id')::uuid FROM reviewed LIMIT 1),
                            document)
            FROM receipt)
    )
    SELECT to_json(story) FROM (
        SELECT of_id AS id,
               CASE WHEN code IS NOT NULL THEN 'refused'
                    WHEN operation = 'operation.withdraw' THEN 'withdrawn' ELSE 'applied' END AS state,
               receipt.id AS key,
               json_build_object('operation', operation, 'member_id', member_id,
                                 'member', (SELECT name FROM members WHERE id = receipt.member_id),
                                 'arrived_at', time_text(arrived_at),
                                 'request_hash', encode(fingerprint, 'hex')) AS command,
               json_build_object('status', status, 'code', code) AS outcome,
               document_json(document, digits) AS document,
               (SELECT subscriber_json(s, digits) FROM subscriber) AS subscriber,
               ARRAY(SELECT to_json(item) FROM (
                   SELECT number, kind, debit, credit, money_text(amount, digits) AS amount,
                          money_text(balance, digits) AS balance,
                          time_text(occurred_at) AS occurred_at,
                          time_text(effective_at) AS effective_at, document_id
                   FROM entries ORDER BY number) item) AS entries,
               ARRAY(SELECT refusal_json(r, digits) FROM reviewed ORDER BY event) AS review,
               ARRAY(SELECT traced_attempt(a) FROM attempts ORDER BY started_at) AS attempts,
               ARRAY(SELECT evidence_json(e) FROM evidence WHERE source = 'notice' ORDER BY at)
                   AS notices,
               ARRAY(SELECT to_json(item) FROM (
                   SELECT sms_id(m) AS id, occasion_of(template) AS occasion, recipient,
                          sms_state_text(m, known.state) AS state, known.reason,
                          time_text(known.changed_at) AS changed_at
                   FROM messages_about(ARRAY(SELECT e::ledger FROM entries e)) m
                   LEFT JOIN LATERAL (SELECT * FROM sms_states WHERE event = m.event LIMIT 1) known
                       ON true
                   ORDER BY m.event) item) AS sms,
               traced_reconciliation(document, digits) AS reconciliation
        FROM receipt) story),
    json_build_object('id', of_id, 'state', 'pending'));
