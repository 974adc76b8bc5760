-- Fills a new station, which has a manager and a collector, far faster than commands could: each
-- subscriber gets a meter and ten entries, an opening balance, four months' invoices and payments,
-- and a discount. It writes what reads see and no receipts, so empty_station must follow.
-- The collector took every payment but the first subscriber's, which are the manager's transfers.
CREATE OR REPLACE FUNCTION pg_temp.made_up(what text, n bigint) RETURNS uuid
    LANGUAGE sql IMMUTABLE RETURN md5(what || n::text)::uuid;

CREATE OR REPLACE PROCEDURE pg_temp.fill_station(target integer, size integer)
LANGUAGE plpgsql AS $$
DECLARE
    manager uuid := (SELECT id FROM members WHERE station = target AND role = 'manager');
    collector uuid := (SELECT id FROM members WHERE station = target AND role = 'collector');
    first_event bigint := (SELECT last_event FROM stations WHERE station = target);
    names text[] := '{محمد, أحمد, علي, فاطمة, عبدالله, صالح, مريم, يحيى, حسن, عائشة, ناصر}';
BEGIN
    INSERT INTO subscribers (station, id, event, name, phone, account_number, archived,
                             opening_balance, balance, last_invoice_id)
    SELECT target, pg_temp.made_up('subscriber', n), first_event + n,
           concat_ws(' ', names[n % 11 + 1], names[n / 11 % 11 + 1], names[n / 121 % 11 + 1],
                     CASE n WHEN size THEN 'الزبيري' END),
           (770000000 + n::bigint * 7919 % 9999991)::text, 'A-' || lpad(n::text, 6, '0'), n = size,
           500, 800, pg_temp.made_up('document', 7 * size + n)
    FROM generate_series(1, size) n;

    INSERT INTO meters (station, id, event, subscriber_id, first_meter_id, serial, serial_digest,
                        in_service, multiplier, initial_reading, reading, unbilled, last_invoice_id)
    SELECT target, id, first_event + size + n, pg_temp.made_up('subscriber', n), id, 'SN' || n, id,
           n < size, 1000, 0, 40000, 0, pg_temp.made_up('document', 7 * size + n)
    FROM generate_series(1, size) n, pg_temp.made_up('meter', n) id;

    INSERT INTO ledger (station, number, kind, debit, credit, amount, balance, occurred_at,
                        effective_at, document_id, subscriber_id, member_id)
    SELECT target, round * size + n, kind,
           CASE WHEN kind = 'payment' AND n = 1 THEN 'clearing' ELSE debit END::account,
           credit::account, amount, balance, moment, moment,
           CASE round WHEN 0 THEN subscriber ELSE pg_temp.made_up('document', round * size + n) END,
           subscriber, CASE WHEN n = 1 OR kind = 'discount' THEN manager ELSE collector END
    FROM generate_series(0, 9) round,
        LATERAL (SELECT 'opening_balance', 'receivable', 'opening_equity', 500, 500 WHERE round = 0
                 UNION ALL SELECT 'invoice', 'receivable', 'revenue', 1000, 1450 + round * 50
                           WHERE round IN (1, 3, 5, 7)
                 UNION ALL SELECT 'payment', 'cash', 'receivable', 900, 500 + round * 50
                           WHERE round IN (2, 4, 6, 8)
                 UNION ALL SELECT 'discount', 'discounts', 'receivable', 100, 800 WHERE round = 9
        ) posting (kind, debit, credit, amount, balance),
        generate_series(1, size) n, pg_temp.made_up('subscriber', n) subscriber,
        LATERAL (SELECT timestamptz '2025-01-01Z' + (round + n / (size + 1.0)) * interval '360 hours')
            dated (moment)
    ORDER BY 2;

    INSERT INTO invoices (station, id, number, entry, first_entry, subscriber_id, meter_id, member_id,
                          tally_cycle, tally_latest_cycle, tally_consumption, tally_fee_charged,
                          previous_reading, reading, consumption, inherited, fee,
                          cycle_fee, amount, arrears, read_at, lines)
    SELECT target, document_id, month * size + n, number, number, subscriber_id,
           pg_temp.made_up('meter', n), member_id, 20250101 + month * 100, 20250101 + month * 100,
           10000000, false, month * 10000, month * 10000 + 10000, 10000000, 0, 0, 0, amount, balance - amount, occurred_at,
           '[{"kind":"energy","consumption":"10","price_per_kwh":"1","amount":"10.00"}]'
    FROM ledger, LATERAL (SELECT (number - 1) / size / 2, (number - 1) % size + 1) place (month, n)
    WHERE station = target AND kind = 'invoice';

    INSERT INTO payments (station, id, entry, subscriber_id, member_id, method, amount, received_at,
                          voucher_number)
    SELECT target, document_id, number, subscriber_id, member_id,
           CASE debit WHEN 'cash' THEN 'cash' ELSE 'transfer' END::payment_method, amount,
           occurred_at, number
    FROM ledger WHERE station = target AND kind = 'payment';

    INSERT INTO adjustments (station, id, entry, subscriber_id, member_id, kind, amount, occurred_at,
                             reason)
    SELECT target, document_id, number, subscriber_id, member_id, 'discount', amount, occurred_at,
           'Ramadan'
    FROM ledger WHERE station = target AND kind = 'discount';

    INSERT INTO refusals (station, id, event, first_id, member_id, operation, code, arrived_at, path,
                          request, resolution)
    SELECT target, id, first_event + 2 * size + n, id, collector, 'invoice.issue', 'PRICE_MISSING',
           '2025-01-01Z', '/v1/invoices', '{}', CASE WHEN n < size - 9 THEN resolution 'dismissed' END
    FROM generate_series(1, size) n, pg_temp.made_up('refusal', n) id;

    UPDATE members SET cash = (size - 1) * 3600::bigint WHERE station = target AND id = collector;
    UPDATE stations SET last_entry = 10 * size, last_invoice = 4 * size WHERE station = target;
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.empty_station(target integer)
LANGUAGE sql SET session_replication_role = replica AS $$
    DELETE FROM refusals WHERE station = target;
    DELETE FROM adjustments WHERE station = target;
    DELETE FROM payments WHERE station = target;
    DELETE FROM invoices WHERE station = target;
    DELETE FROM ledger WHERE station = target;
    DELETE FROM meters WHERE station = target;
    DELETE FROM subscribers WHERE station = target;
    UPDATE members SET cash = 0 WHERE station = target;
    UPDATE stations SET last_entry = 0, last_invoice = 0 WHERE station = target;
$$;
