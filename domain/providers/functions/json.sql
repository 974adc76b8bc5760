-- Provider payments as the API shows them.

CREATE OR REPLACE FUNCTION evidence_json(e provider_evidence) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT time_text(e.at) AS at, e.source, e.step, e.finding, e.detail, e.state, e.duration_ms,
           e.breaker, e.notice, e.member_id) item);

CREATE OR REPLACE FUNCTION attempt_json(a provider_attempts) RETURNS json LANGUAGE sql STABLE STRICT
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

CREATE OR REPLACE FUNCTION provider_payment_json(p provider_payments, digits integer) RETURNS json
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
