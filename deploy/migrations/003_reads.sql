-- What the API's reads share: formats, the JSON of each thing, search, and their indexes.
--
-- Reads run under row-level security, which confines every table to the caller's station
-- and lets only leakproof operators reach an index. An enum is therefore indexed by a predicate.
-- No index names a column that a payment or a reading changes, so those updates stay heap-only.

-- Formats ----------------------------------------------------------------------------------------

CREATE FUNCTION money_text(amount numeric, digits integer) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN round(amount * 0.1 ^ digits, digits)::text;

CREATE FUNCTION station_money(of_station integer, amount numeric) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (SELECT money_text(amount, currency_digits) FROM stations WHERE station = of_station);

CREATE FUNCTION decimal_text(units numeric, places integer) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN trim_scale(units * 0.1 ^ places)::text;

CREATE FUNCTION time_text(moment timestamptz) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
    RETURN replace(to_char(moment AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
                   '.000000', '');

-- The ledger -------------------------------------------------------------------------------------

-- What an entry adds to an account.
CREATE FUNCTION change_in(account account, debit account, credit account, amount bigint)
    RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE account WHEN debit THEN amount WHEN credit THEN -amount ELSE 0 END;

-- Every kind but the pair that a close writes, which is no turnover and no charge.
CREATE FUNCTION turnover_kinds() RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN '{opening_balance, invoice, void, payment, reversal, discount, write_off, fee,
             adjustment_reversal, handover}'::text[];

-- Those that may add to a debt, or take such an entry back. A debt is as old as these.
CREATE FUNCTION charge_kinds() RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN '{opening_balance, invoice, void, fee, adjustment_reversal}'::text[];

CREATE FUNCTION time_cursor(moment timestamptz) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN extract(epoch FROM moment - timestamptz 'epoch') * 1000000;

-- Clamped, because a client may send any number as a cursor.
CREATE FUNCTION cursor_time(micros bigint) RETURNS timestamptz
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN (timestamp 'epoch' + least(greatest(micros, 0), 1e16) * interval '1 microsecond')
           AT TIME ZONE 'UTC';

-- The entries left for a list that runs from the newest to the oldest. The cursor takes the place
-- of `until`: given both bounds, an index scan may start at the wrong one. The member is hidden
-- from the planner, which would otherwise look for a busy member's entries among everyone's.
CREATE FUNCTION listed_entries(of_kind text, of_subscriber uuid, of_member uuid, since timestamptz,
                               until timestamptz, after bigint, after_tie bigint)
    RETURNS SETOF ledger LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM ledger
    WHERE kind = of_kind
      AND (of_subscriber IS NULL OR subscriber_id = of_subscriber)
      AND CASE WHEN of_member IS NULL THEN true
               WHEN of_subscriber IS NULL THEN member_id = (SELECT of_member)
               ELSE member_id IS NOT DISTINCT FROM of_member END -- which no index serves
      AND (since IS NULL OR effective_at >= since)
      AND (effective_at, number) < (coalesce(cursor_time(after), until, 'infinity'),
                                    coalesce(after_tie, 0));
END;

-- A member is of one station, and every entry pays for each column here. The planner must then take
-- a member for rarer than a station, or it looks for a quiet one's entries among everyone's.
ALTER TABLE ledger ALTER member_id SET (n_distinct = 10000);
CREATE INDEX ledger_by_member ON ledger (member_id, kind, effective_at, number)
    WHERE member_id IS NOT NULL;
CREATE INDEX ledger_transfers ON ledger (station, effective_at, number)
    WHERE kind = 'payment' AND debit = 'clearing';
CREATE INDEX payments_by_voucher ON payments (station, member_id, voucher_number)
    WHERE voucher_number IS NOT NULL;
CREATE INDEX refusals_by_voucher ON refusals (station, member_id, voucher_number)
    WHERE voucher_number IS NOT NULL;

-- Turnover ---------------------------------------------------------------------------------------

-- A closed period's entries never change, so its close adds them up once for every later report.
CREATE TABLE period_totals (
    station   integer NOT NULL,
    debit     account NOT NULL,
    until     timestamptz NOT NULL, -- the period's
    entries   bigint NOT NULL,
    credit    account NOT NULL,
    member_id uuid,
    kind      entry_kind NOT NULL,
    provider  text,
    amount    numeric NOT NULL
);
CREATE INDEX period_totals_by_period ON period_totals (station, until);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON period_totals
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CALL keep_stations_apart('{period_totals}');
GRANT INSERT ON period_totals TO sanad_worker;

-- Sums of the entries dated from `since` until `before`, either of which may be NULL. Only the days
-- outside whole closed periods are read from the ledger. A caller must add up rows that are alike.
CREATE FUNCTION turnover(since timestamptz, before timestamptz)
RETURNS TABLE (kind entry_kind, debit account, credit account, member_id uuid, provider text,
               entries bigint, amount numeric) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH closed (starts_at, until) AS MATERIALIZED (
        SELECT coalesce(min(coalesce(starts_at, '-infinity')), before, 'infinity'),
               coalesce(max(until), before, 'infinity')
        FROM periods
        WHERE (since IS NULL OR starts_at >= since) AND (before IS NULL OR until <= before)
    )
    SELECT kind, debit, credit, member_id, provider, entries, amount FROM period_totals
    WHERE until > (SELECT starts_at FROM closed) AND until <= (SELECT until FROM closed)
    UNION ALL
    SELECT each_kind::entry_kind, e.* FROM closed,
        LATERAL (VALUES (coalesce(since, '-infinity'), starts_at),
                        (until, coalesce(before, 'infinity'))) days (first, last),
        unnest(turnover_kinds()) each_kind, -- with `= ANY`, the planner may walk the whole index
        LATERAL (SELECT debit, credit, member_id, provider, count(*), sum(amount) FROM ledger
                 WHERE kind = each_kind COLLATE "C" AND effective_at >= first AND effective_at < last
                 GROUP BY 1, 2, 3, 4) e;
END;

-- The turnover of a report's dates, and then all that has followed them.
CREATE FUNCTION turnover_to_date(since timestamptz, before timestamptz)
RETURNS TABLE (inside boolean, kind entry_kind, debit account, credit account, member_id uuid,
               amount numeric) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT true, kind, debit, credit, member_id, amount FROM turnover(since, before)
    UNION ALL
    SELECT false, kind, debit, credit, member_id, amount FROM turnover(before, NULL)
    WHERE before IS NOT NULL;
END;

-- Vouchers ---------------------------------------------------------------------------------------

-- What voucher_gaps gave at the last close. No voucher is ever unseen, so only these can change.
CREATE TABLE gaps_at_close (
    station   integer NOT NULL,
    member_id uuid NOT NULL,
    previous  bigint NOT NULL,
    next      bigint NOT NULL
);
CREATE INDEX gaps_at_close_by_member ON gaps_at_close (station, member_id);
CALL keep_stations_apart('{gaps_at_close}');
GRANT SELECT, INSERT, DELETE ON gaps_at_close TO sanad_worker;

-- No voucher has this number or a greater one.
CREATE FUNCTION end_of_vouchers() RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN 9223372036854775807;

-- The neighbours of each range of a member's voucher numbers that nobody has seen, paid or refused.
-- The first range follows 0, and the last reaches end_of_vouchers.
CREATE FUNCTION voucher_gaps(of_station integer, of_member uuid)
RETURNS TABLE (previous bigint, next bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH kept AS (
        SELECT previous, next FROM gaps_at_close
        WHERE station = (SELECT of_station) AND member_id = of_member
    )
    SELECT gap.*
    FROM (TABLE kept UNION ALL SELECT 0, end_of_vouchers() WHERE NOT EXISTS (TABLE kept) OFFSET 0) old,
        LATERAL (
            SELECT lag(number, 1, old.previous) OVER (ORDER BY number), number
            FROM (SELECT voucher_number
                  FROM (SELECT station, member_id, voucher_number FROM payments
                        UNION ALL
                        SELECT station, member_id, voucher_number FROM refusals) vouchers
                  WHERE station = (SELECT of_station) AND member_id = of_member
                    AND voucher_number > old.previous AND voucher_number < old.next
                  UNION ALL
                  SELECT old.next) seen (number)) gap (previous, next)
    WHERE gap.next - gap.previous > 1;
END;

-- Lists in the order of their events ---------------------------------------------------------------

CREATE INDEX subscribers_by_event ON subscribers (station, event);
CREATE INDEX subscribers_archived ON subscribers (station, event) WHERE archived;
CREATE INDEX meters_by_event ON meters (station, event);
CREATE INDEX meters_removed ON meters (station, event) WHERE NOT in_service;
CREATE INDEX tariffs_by_event ON tariffs (station, event);
CREATE INDEX refusals_by_event ON refusals (station, event);
CREATE INDEX refusals_by_member ON refusals (station, member_id, event);
CREATE INDEX refusals_open ON refusals (station, event) WHERE resolution IS NULL;

-- Search -----------------------------------------------------------------------------------------

-- Text as it is compared. Decomposing parts a hamza or an accent from its letter; those marks go,
-- with vowel signs, tatweel, direction marks and the punctuation of phone numbers. Letters that
-- are written for one another become one, and so do the two ways to write a name like عبد الله.
CREATE FUNCTION search_key(words text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 100
    RETURN replace(translate(
        regexp_replace(lower(normalize(words, NFKD)),
            '[\u0300-\u036f\u0610-\u061a\u061c\u0640\u064b-\u065f\u0670\u06d6-\u06ed'
            '\u200b-\u200f\u202a-\u202e\u2066-\u2069+()-]', '', 'g'),
        'ةىیکٱ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹', 'هييكا01234567890123456789'), 'عبد ', 'عبد');

CREATE FUNCTION search_words(words text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN array_remove(string_to_array(search_key(words), ' '), '');

CREATE FUNCTION subscriber_key(name text, phone text, account_number text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN search_key(name || ' ' || replace(coalesce(phone, ''), ' ', '')
                           || ' ' || replace(coalesce(account_number, ''), ' ', ''));

CREATE FUNCTION serial_key(serial text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN search_key(replace(serial, ' ', ''));

-- A whole phone number's digits, without the zeros that are dialled before it. NULL for other text.
CREATE FUNCTION phone_digits(words text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN substring(replace(search_key(words), ' ', '') FROM '^0*([1-9][0-9]{6,})$');

-- Either may have a country code that the other lacks.
CREATE FUNCTION same_phone(digits text, others text) RETURNS boolean
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN right(digits, length(others)) = right(others, length(digits));

-- LIKE patterns for a key that holds every word; the words' own % and _ stay text.
CREATE FUNCTION search_patterns(words text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY(SELECT '%' || regexp_replace(word, '[%_\\]', '\\\&', 'g') || '%'
                 FROM unnest(search_words(words)) word);

-- The index holds every ending of every word, so any part of a word begins some term. Unlike
-- trigrams this serves one letter or a punctuation mark, in any locale, and needs no recheck.
CREATE FUNCTION search_term(station integer, ending text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN station::text || '/' || left(ending, 64);

CREATE FUNCTION search_terms(station integer, key text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 10000
    RETURN array_to_tsvector(ARRAY(
        SELECT search_term(station, substr(word, generate_series(1, length(word))))
        FROM string_to_table(key, ' ') word));

CREATE FUNCTION search_query(station integer, words text) RETURNS tsquery
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (SELECT string_agg('''' || regexp_replace(search_term(station, word), '[''\\]', '\\\&', 'g')
                                   || ''':*', ' & ')::tsquery
            FROM unnest(search_words(words)) word);

-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX subscribers_search ON subscribers
    USING gin (search_terms(station, subscriber_key(name, phone, account_number)))
    WITH (gin_pending_list_limit = 256);
CREATE INDEX meters_search ON meters USING gin (search_terms(station, serial_key(serial)))
    WITH (gin_pending_list_limit = 256);
-- Payments and readings keep these tables due for ANALYZE, which would spend a second each time on
-- statistics that no search uses.
ALTER INDEX subscribers_search ALTER 1 SET STATISTICS 0;
ALTER INDEX meters_search ALTER 1 SET STATISTICS 0;

-- Runs as the owner because @@ is not leakproof. The terms name the caller's station.
CREATE FUNCTION search_subscribers(words text) RETURNS SETOF subscribers
    LANGUAGE sql STABLE SECURITY DEFINER SET enable_seqscan = off SET enable_bitmapscan = on
BEGIN ATOMIC
    SELECT * FROM subscribers
    WHERE search_terms(station, subscriber_key(name, phone, account_number))
          @@ (SELECT search_query(current_station(), words))
    UNION ALL
    SELECT * FROM subscribers
    WHERE search_terms(station, subscriber_key(name, phone, account_number))
          @@ (SELECT search_query(current_station(), right(phone_digits(words), 7)))
      AND same_phone(phone_digits(phone), phone_digits(words))
    UNION ALL
    SELECT owner.* FROM meters,
        LATERAL (SELECT * FROM subscribers
                 WHERE station = meters.station AND id = meters.subscriber_id LIMIT 1) owner
    WHERE search_terms(meters.station, serial_key(serial))
          @@ (SELECT search_query(current_station(), words));
END;
REVOKE EXECUTE ON FUNCTION search_subscribers FROM PUBLIC;
GRANT EXECUTE ON FUNCTION search_subscribers TO sanad_ingress;

-- Each thing as the API shows it, alone or in a list -----------------------------------------------

CREATE FUNCTION subscriber_json(s subscribers, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT s.id, s.name, s.phone, s.account_number, money_text(s.balance, digits) AS balance,
           s.archived, money_text(s.opening_balance, digits) AS opening_balance) item);

CREATE FUNCTION meter_json(m meters) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT m.id, m.subscriber_id, m.serial, decimal_text(m.reading, 3) AS reading, m.digits,
           decimal_text(m.multiplier, 3) AS multiplier,
           decimal_text(m.unbilled, 6) AS unbilled_consumption, m.in_service,
           decimal_text(m.initial_reading, 3) AS initial_reading,
           decimal_text(m.final_reading, 3) AS final_reading, m.replaced_by,
           m.last_invoice_id) item);

-- This and invoice_json return a set of one, so that a FROM takes them into the caller's plan. A
-- plain function that is called inside another is planned again for every row.
CREATE FUNCTION tariff_json(t tariffs, digits integer) RETURNS SETOF json LANGUAGE sql STABLE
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

CREATE FUNCTION member_json(m members, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT m.id, m.name, m.role, money_text(m.cash, digits) AS cash_held) item);

CREATE FUNCTION device_json(d devices) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT d.id, d.member_id, d.name, d.state, time_text(d.revoked_at) AS revoked_at) item);

CREATE FUNCTION period_json(p periods) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT p.id, time_text(p.starts_at) AS "from", time_text(p.until) AS until, p.member_id,
           time_text(p.closed_at) AS closed_at) item);

CREATE FUNCTION refusal_json(r refusals, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT r.id, r.id AS key, r.member_id, r.operation, r.code,
           time_text(r.arrived_at) AS arrived_at, r.path, r.request,
           money_text(r.cash, digits) AS cash, r.voucher_number,
           nullif(r.first_id, r.id) AS replaces,
           (SELECT nullif(latest_id, r.id) FROM refusals WHERE id = r.first_id) AS entered_again_as,
           CASE WHEN r.resolution IS NULL THEN 'open' ELSE 'resolved' END AS status,
           r.resolution, r.resolution_id, r.resolved_by, time_text(r.resolved_at) AS resolved_at,
           r.reason) item);

-- `balance` is the caller's, since a ledger runs in posting order and a statement by date.
CREATE FUNCTION entry_json(e ledger, balance numeric, digits integer) RETURNS json
    LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT e.number, e.kind,
           money_text(change_in('receivable', e.debit, e.credit, e.amount), digits) AS amount,
           money_text(balance, digits) AS balance, time_text(e.occurred_at) AS occurred_at,
           time_text(e.effective_at) AS effective_at, e.document_id, e.reverses,
           CASE WHEN e.reverses IS NULL THEN e.member_id
                ELSE (SELECT member_id FROM reversals WHERE id = e.document_id) END AS member_id,
           CASE WHEN e.reverses IS NOT NULL
                THEN (SELECT reason FROM reversals WHERE id = e.document_id)
                WHEN e.kind IN ('discount', 'write_off', 'fee')
                THEN (SELECT reason FROM adjustments WHERE id = e.document_id) END AS reason) item);

CREATE FUNCTION reversal_json(reversal_id uuid) RETURNS json LANGUAGE sql STABLE STRICT
RETURN (SELECT to_json(item) FROM (
    SELECT id, member_id, reason,
           (SELECT time_text(occurred_at) FROM ledger WHERE number = entry) AS occurred_at
    FROM reversals WHERE id = reversal_id) item);

-- A document is shown through its entry, which holds its dates.

-- What remains of an invoice comes from the live entries after it, so the oldest debt is paid first.
CREATE FUNCTION invoice_json(e ledger, digits integer) RETURNS SETOF json LANGUAGE sql STABLE
BEGIN ATOMIC SELECT to_json(item) FROM (
    SELECT i.id, i.number, i.subscriber_id, s.name AS subscriber_name, s.account_number, i.meter_id,
           decimal_text(i.previous_reading, 3) AS previous_reading,
           decimal_text(i.reading, 3) AS reading, decimal_text(i.consumption, 6) AS consumption,
           i.lines, money_text(i.amount, digits) AS amount, money_text(i.arrears, digits) AS arrears,
           money_text(greatest(0, i.amount + i.arrears), digits) AS total,
           money_text(due.remaining, digits) AS remaining,
           CASE WHEN i.reversal_id IS NOT NULL THEN 'void'
                WHEN due.remaining = 0 THEN 'paid'
                WHEN later.credits = 0 THEN 'unpaid'
                ELSE 'partly_paid' END AS status,
           CASE WHEN i.reversal_id IS NULL THEN later.newest_invoice END AS carried_into,
           i.tariff_id,
           (SELECT shown FROM tariffs t, tariff_json(t, digits) shown WHERE t.id = i.tariff_id)
               AS tariff,
           i.corrects, money_text(s.balance, digits) AS balance, time_text(i.read_at) AS read_at,
           time_text(e.occurred_at) AS occurred_at, time_text(e.effective_at) AS effective_at,
           i.member_id, reversal_json(i.reversal_id) AS void
    FROM invoices i, subscribers s,
        LATERAL (SELECT coalesce(sum(amount) FILTER (WHERE kind IN ('invoice', 'fee')), 0) AS charges,
                        count(*) FILTER (WHERE kind IN ('payment', 'discount', 'write_off')) AS credits,
                        (array_agg(document_id ORDER BY number DESC)
                            FILTER (WHERE kind = 'invoice'))[1] AS newest_invoice
                 FROM ledger l
                 WHERE subscriber_id = e.subscriber_id AND number > e.number
                   AND number NOT IN (SELECT reverses FROM ledger
                                      WHERE subscriber_id = e.subscriber_id AND number > e.number
                                        AND coalesce(reverses, 0) > e.number)) later,
        LATERAL (SELECT CASE WHEN i.reversal_id IS NULL THEN greatest(0, s.balance - later.charges)
                             ELSE 0 END AS remaining) due
    WHERE i.id = e.document_id AND s.id = e.subscriber_id) item;
END;

CREATE FUNCTION payment_json(e ledger, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT p.id, p.subscriber_id, s.name AS subscriber_name, s.account_number,
           money_text(p.amount, digits) AS amount, p.method,
           money_text(s.balance, digits) AS balance, time_text(p.received_at) AS received_at,
           time_text(e.occurred_at) AS occurred_at, time_text(e.effective_at) AS effective_at,
           p.member_id, p.invoice_id, p.provider, p.provider_reference, p.voucher_number,
           p.replaces, p.reversal_id IS NOT NULL AS reversed,
           reversal_json(p.reversal_id) AS reversal
    FROM payments p, subscribers s
    WHERE p.id = e.document_id AND s.id = e.subscriber_id) item);

CREATE FUNCTION adjustment_json(e ledger, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT a.id, a.subscriber_id, a.kind, money_text(a.amount, digits) AS amount,
           money_text(s.balance, digits) AS balance, a.reason,
           time_text(e.occurred_at) AS occurred_at, time_text(e.effective_at) AS effective_at,
           a.member_id, a.reversal_id IS NOT NULL AS reversed,
           reversal_json(a.reversal_id) AS reversal
    FROM adjustments a, subscribers s
    WHERE a.id = e.document_id AND s.id = e.subscriber_id) item);

CREATE FUNCTION handover_json(e ledger, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT h.id, h.member_id, money_text(h.amount, digits) AS amount,
           money_text(m.cash, digits) AS cash_held, h.recorded_by,
           time_text(e.occurred_at) AS occurred_at, time_text(e.effective_at) AS effective_at
    FROM handovers h, members m
    WHERE h.id = e.document_id AND m.id = e.member_id) item);
