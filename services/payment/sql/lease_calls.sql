-- Leases the calls that are due at $1, as far as each account's concurrency allows: at most $2 to
-- Stripe and $3 to MoMo. A lease that ran out unreported comes back as `lost`: that call is
-- reported, not made again. No row is read but those of stations $4 to $5; as subqueries, these do
-- not send the planner to look at an index's ends either.
WITH RECURSIVE active AS ( -- one probe for each account with a call to come, and none for the idle
    (SELECT station, provider, next_call_at FROM provider_attempts
     WHERE next_call_at IS NOT NULL AND station BETWEEN (SELECT $4) AND (SELECT $5)
     ORDER BY station, provider, next_call_at LIMIT 1)
    UNION ALL
    SELECT next.* FROM active, LATERAL (
        SELECT station, provider, next_call_at FROM provider_attempts
        WHERE next_call_at IS NOT NULL AND (station, provider) > (active.station, active.provider)
          AND station BETWEEN active.station AND (SELECT $5)
        ORDER BY station, provider, next_call_at LIMIT 1) next
), due AS (
    SELECT a.*, account.timeout_seconds,
           row_number() OVER (PARTITION BY a.provider ORDER BY a.next_call_at) AS place
    FROM active,
    LATERAL (SELECT concurrency, timeout_seconds FROM provider_accounts
             WHERE station = active.station AND provider = active.provider LIMIT 1) account,
    LATERAL (SELECT count(*) AS calls FROM provider_leases
             WHERE station = active.station AND provider = active.provider AND expires_at > $1) busy,
    LATERAL (SELECT station, id, provider, next_call_at, calls + 1 AS call FROM provider_attempts a
             -- The range and the order rule out the index by time, which has every station's rows.
             WHERE station BETWEEN active.station AND active.station AND provider = active.provider
               AND next_call_at <= (SELECT $1)
               AND NOT coalesce((SELECT expires_at > $1 FROM provider_leases
                                 WHERE station = a.station AND attempt_id = a.id), false)
             ORDER BY station, next_call_at
             LIMIT greatest(account.concurrency - busy.calls, 0)) a
    WHERE active.next_call_at <= (SELECT $1)
), leased AS (
    INSERT INTO provider_leases AS old (station, attempt_id, provider, call, lost, expires_at)
    SELECT station, id, provider, call, false, $1 + (timeout_seconds + 5) * interval '1 second' FROM due
    WHERE place <= CASE provider WHEN 'stripe' THEN $2 ELSE $3 END
    ON CONFLICT (station, attempt_id) DO UPDATE
        SET call = excluded.call, lost = old.call = excluded.call, expires_at = excluded.expires_at
    RETURNING station, attempt_id, call, lost
)
SELECT l.station, s.id AS station_id, s.currency, s.currency_digits, l.call, l.lost,
       a.id, a.provider, a.step, a.state, a.sends > 0 AS resending, a.deadline, a.refund_key IS NOT NULL AS refund,
       a.deadline - least((a.deadline - a.started_at) / 4, interval '5 seconds') AS last_start,
       a.started_at,
       p.id AS payment_id, p.amount, p.payment_method, p.customer, p.payer_phone,
       charge.id AS charge_id, charge.provider_reference AS charge_reference,
       account.public_id, account.when_open, account.timeout_seconds, account.environment,
       account.secret_key,
       CASE WHEN a.refund_key IS NULL THEN api_user ELSE coalesce(refund_api_user, api_user) END AS api_user,
       CASE WHEN a.refund_key IS NULL THEN api_key ELSE coalesce(refund_api_key, api_key) END AS api_key,
       CASE WHEN a.refund_key IS NULL THEN subscription_key ELSE refund_subscription_key END
           AS subscription_key
FROM leased l,
LATERAL (SELECT * FROM stations WHERE station = l.station LIMIT 1) s,
LATERAL (SELECT * FROM provider_attempts WHERE station = l.station AND id = l.attempt_id LIMIT 1) a,
LATERAL (SELECT * FROM provider_payments WHERE station = l.station AND id = a.payment_id LIMIT 1) p,
LATERAL (SELECT * FROM provider_attempts WHERE station = l.station
         AND id = CASE WHEN a.refund_key IS NULL THEN a.id ELSE p.attempt_id END LIMIT 1) charge,
LATERAL (SELECT * FROM provider_accounts WHERE station = l.station AND provider = a.provider LIMIT 1) account
