-- Tariffs, invoices and adjustments as the API shows them.

-- This and invoice_json return a set of one, so that a FROM takes them into the caller's plan. A
-- plain function that is called inside another is planned again for every row.
CREATE OR REPLACE FUNCTION tariff_json(t tariffs, digits integer) RETURNS SETOF json
    LANGUAGE sql STABLE
BEGIN ATOMIC SELECT to_json(item) FROM (
    SELECT t.id, t.subscriber_id,
           CASE WHEN t.limits = '{}' THEN decimal_text(t.prices[1], 6) END AS price_per_kwh,
           (SELECT array_agg(block) FROM (
                SELECT decimal_text(up_to, 3) AS up_to, decimal_text(price, 6) AS price_per_kwh
                FROM unnest(t.limits, t.prices) AS pair (up_to, price)
                WHERE t.limits <> '{}') block) AS blocks,
           money_text(t.fixed_fee, digits) AS fixed_fee,
           time_text(t.effective_from) AS effective_from,
           time_text(t.effective_until) AS effective_until, t.member_id) item;
END;

-- For each of these entries, what its account's live entries after it come to. An account is read
-- once, from its newest entry back, with the given entries merged in as rows that add nothing. So
-- there is no join, which the planner could make quadratic.
CREATE OR REPLACE FUNCTION entries_after(entries ledger[])
RETURNS TABLE (entry ledger, charges numeric, credits bigint, newest_invoice bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM (
        SELECT given,
               coalesce(sum(amount) FILTER (WHERE kind IN ('invoice', 'fee')) OVER newer, 0),
               count(*) FILTER (WHERE kind IN ('payment', 'discount', 'write_off')) OVER newer,
               max(number) FILTER (WHERE kind = 'invoice') OVER newer
        FROM (SELECT e AS given, subscriber_id, number, NULL::text AS kind, NULL::bigint AS amount
              FROM unnest(entries) e
              UNION ALL
              SELECT NULL, account.id, live.*
              FROM (SELECT subscriber_id, min(number) FROM unnest(entries) GROUP BY 1) account (id, oldest),
                  LATERAL (SELECT min(number), min(kind::text), min(amount) FROM ledger
                           WHERE subscriber_id = account.id AND number > account.oldest
                           GROUP BY coalesce(reverses, number) -- pairs an entry with its reversal
                           HAVING count(*) = 1) live) merged
        WINDOW newer AS (PARTITION BY subscriber_id ORDER BY number DESC, kind NULLS FIRST
                         ROWS UNBOUNDED PRECEDING)) summed
    WHERE (given).number IS NOT NULL;
END;

-- What remains of an invoice comes from the live entries after it, so the oldest debt is paid first.
CREATE OR REPLACE FUNCTION invoices_json(entries ledger[], digits integer)
RETURNS TABLE (number bigint, effective_at timestamptz, invoice json) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT (entry).number, (entry).effective_at, (SELECT to_json(item) FROM (
        SELECT i.id, i.number, i.subscriber_id, s.name AS subscriber_name, s.account_number,
               i.meter_id, decimal_text(i.previous_reading, 3) AS previous_reading,
               decimal_text(i.reading, 3) AS reading, decimal_text(i.consumption, 6) AS consumption,
               i.lines, money_text(i.amount, digits) AS amount,
               money_text(i.arrears, digits) AS arrears,
               money_text(greatest(0, i.amount + i.arrears), digits) AS total,
               money_text(due.remaining, digits) AS remaining,
               CASE WHEN i.reversal_id IS NOT NULL THEN 'void'
                    WHEN due.remaining = 0 THEN 'paid'
                    WHEN later.credits = 0 THEN 'unpaid'
                    ELSE 'partly_paid' END AS status,
               CASE WHEN i.reversal_id IS NULL AND later.newest_invoice IS NOT NULL
                    THEN (SELECT document_id FROM ledger WHERE number = later.newest_invoice) END
                   AS carried_into,
               i.tariff_id,
               (SELECT shown FROM tariffs t, tariff_json(t, digits) shown WHERE t.id = i.tariff_id)
                   AS tariff,
               i.corrects, money_text(s.balance, digits) AS balance, time_text(i.read_at) AS read_at,
               time_text((later.entry).occurred_at) AS occurred_at,
               time_text((later.entry).effective_at) AS effective_at,
               i.member_id, reversal_json(i.reversal_id) AS void
        FROM invoices i, subscribers s,
            LATERAL (SELECT CASE WHEN i.reversal_id IS NULL
                                 THEN greatest(0, s.balance - later.charges)
                                 ELSE 0 END AS remaining) due
        WHERE i.id = (later.entry).document_id AND s.id = (later.entry).subscriber_id) item)
    FROM entries_after(entries) later;
END;

-- For one invoice alone: called for each of several, it would read their account each time.
CREATE OR REPLACE FUNCTION invoice_json(e ledger, digits integer) RETURNS SETOF json
LANGUAGE sql STABLE
BEGIN ATOMIC SELECT invoice FROM invoices_json(ARRAY[e], digits); END;

CREATE OR REPLACE FUNCTION adjustment_json(e ledger, digits integer) RETURNS json
    LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT a.id, a.subscriber_id, a.kind, money_text(a.amount, digits) AS amount,
           money_text(s.balance, digits) AS balance, a.reason,
           time_text(e.occurred_at) AS occurred_at, time_text(e.effective_at) AS effective_at,
           a.member_id, a.reversal_id IS NOT NULL AS reversed,
           reversal_json(a.reversal_id) AS reversal
    FROM adjustments a, subscribers s
    WHERE a.id = e.document_id AND s.id = e.subscriber_id) item);
