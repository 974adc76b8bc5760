-- Leases the calls that are due at $1, as far as each account's concurrency allows, at most $2.
-- A lease that ran out unreported comes back as `lost`: that call is reported, not made again.
WITH due AS (
    SELECT a.station, a.id, a.provider, a.calls + 1 AS call, account.timeout_seconds
    FROM provider_accounts account,
    LATERAL (SELECT count(*) AS calls FROM provider_leases l
             WHERE l.station = account.station AND l.provider = account.provider AND l.expires_at > $1
               AND l.call > (SELECT calls FROM provider_attempts
                             WHERE station = l.station AND id = l.attempt_id)) busy,
    LATERAL (SELECT * FROM provider_attempts a
             WHERE a.station = account.station AND a.provider = account.provider AND a.next_call_at <= $1
               AND NOT coalesce((SELECT call > a.calls AND expires_at > $1 FROM provider_leases
                                 WHERE station = a.station AND attempt_id = a.id), false)
             ORDER BY a.next_call_at
             LIMIT greatest(account.concurrency - busy.calls, 0)) a
    ORDER BY a.next_call_at
    LIMIT $2
), leased AS (
    INSERT INTO provider_leases AS old (station, attempt_id, provider, call, lost, expires_at)
    SELECT station, id, provider, call, false, $1 + (timeout_seconds + 5) * interval '1 second' FROM due
    ON CONFLICT (station, attempt_id) DO UPDATE
        SET call = excluded.call, lost = old.call = excluded.call, expires_at = excluded.expires_at
    RETURNING station, attempt_id, call, lost
)
SELECT l.station, s.id AS station_id, s.currency, s.currency_digits, l.call, l.lost,
       a.id, a.provider, a.step, a.state, a.sends > 0 AS resending, a.deadline, a.refund_key IS NOT NULL AS refund,
       p.id AS payment_id, p.amount, p.payment_method, p.customer, p.payer_phone,
       charge.id AS charge_id, charge.provider_reference AS charge_reference,
       account.public_id, account.when_open, account.timeout_seconds, account.environment,
       account.secret_key,
       CASE WHEN a.refund_key IS NULL THEN api_user ELSE coalesce(refund_api_user, api_user) END AS api_user,
       CASE WHEN a.refund_key IS NULL THEN api_key ELSE coalesce(refund_api_key, api_key) END AS api_key,
       CASE WHEN a.refund_key IS NULL THEN subscription_key ELSE refund_subscription_key END
           AS subscription_key
FROM leased l
JOIN stations s ON s.station = l.station,
LATERAL (SELECT * FROM provider_attempts WHERE station = l.station AND id = l.attempt_id LIMIT 1) a,
LATERAL (SELECT * FROM provider_payments WHERE station = l.station AND id = a.payment_id LIMIT 1) p,
LATERAL (SELECT * FROM provider_attempts WHERE station = l.station
         AND id = CASE WHEN a.refund_key IS NULL THEN a.id ELSE p.attempt_id END LIMIT 1) charge,
LATERAL (SELECT * FROM provider_accounts WHERE station = l.station AND provider = a.provider LIMIT 1) account
