-- Copies the only subscriber of a station, which has an opening balance and nothing else, far
-- faster than commands could. Each copy has its receipt and its entry, so `sanad verify` passes.
-- They have no events of their own, which spares the relays.
CREATE PROCEDURE pg_temp.multiply_subscriber(target integer, copies integer) LANGUAGE sql AS $$
    WITH copy AS (
        SELECT n, gen_random_uuid() AS id FROM generate_series(1, copies) n
    ), subscriber AS (
        INSERT INTO subscribers (station, id, event, name, archived, opening_balance, balance)
        SELECT station, copy.id, event, name, archived, opening_balance, balance
        FROM subscribers, copy WHERE station = target
    ), receipt AS (
        INSERT INTO receipts (station, id, status, arrived_at, member_id, operation, fingerprint,
                              answer)
        SELECT station, copy.id, status, arrived_at, member_id, operation, fingerprint, answer
        FROM receipts, copy WHERE station = target AND operation = 'subscriber.add'
    )
    INSERT INTO ledger (station, number, kind, debit, credit, amount, balance, occurred_at,
                        effective_at, document_id, subscriber_id, member_id)
    SELECT station, number + n, kind, debit, credit, amount, balance, occurred_at, effective_at,
           copy.id, copy.id, member_id
    FROM ledger, copy WHERE station = target;

    UPDATE stations SET last_entry = last_entry + copies WHERE station = target;
$$;
