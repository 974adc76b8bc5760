-- What the phones' feed sends of a subscriber.

-- What a meter has used of the latest cycle that it was billed in, which a late reading may have
-- followed. A correction keeps its original's cycle, so the time is that one's.
CREATE OR REPLACE FUNCTION latest_cycle_of(meter uuid, last invoices)
RETURNS TABLE (meter_id uuid, billed_at text, consumption text, fee_charged boolean)
LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE earlier (i) AS (
        SELECT last
        UNION ALL
        SELECT (SELECT previous FROM invoices previous WHERE id = (i).meter_previous_id)
        FROM earlier WHERE (i).tally_cycle < (i).tally_latest_cycle
    )
    SELECT meter, (SELECT time_text(effective_at) FROM ledger WHERE number = (i).first_entry),
           decimal_text((i).tally_consumption, 6), (i).tally_fee_charged
    FROM earlier WHERE (i).tally_cycle = (i).tally_latest_cycle;
END;

-- An account as a phone keeps it. Like invoice_json, it returns a set of one.
CREATE OR REPLACE FUNCTION account_json(account_id uuid, digits integer) RETURNS SETOF json
    LANGUAGE sql STABLE
BEGIN ATOMIC SELECT to_json(item) FROM (
    SELECT 'account' AS type, s.id, subscriber_json(s, digits) AS subscriber,
           coalesce(drawn.meters, '{}') AS meters,
           ARRAY(SELECT invoice FROM invoices_json(drawn.entries, digits) ORDER BY number) AS invoices,
           coalesce(drawn.cycles, '{}') AS cycles,
           ARRAY(SELECT to_json(reversal) FROM (
               SELECT e.document_id AS id, e.kind,
                      (SELECT document_id FROM ledger WHERE number = e.reverses) AS document_id,
                      money_text(change_in('receivable', e.debit, e.credit, e.amount), digits)
                          AS amount,
                      (SELECT reason FROM reversals WHERE id = e.document_id) AS reason,
                      time_text(e.occurred_at) AS occurred_at
               FROM (SELECT * FROM ledger WHERE subscriber_id = s.id AND reverses IS NOT NULL
                     ORDER BY number DESC OFFSET 0) e
               ORDER BY e.number DESC LIMIT 20) reversal)
               AS reversals
    FROM subscribers s, LATERAL (
        SELECT array_agg(meter_json(m) ORDER BY m.event) AS meters,
               array_agg(billed.entry) FILTER (WHERE billed.number IS NOT NULL) AS entries,
               array_agg(billed.cycle ORDER BY m.event)
                   FILTER (WHERE billed.cycle IS NOT NULL) AS cycles
        FROM meters m LEFT JOIN LATERAL (
            SELECT i.number, (SELECT e FROM ledger e WHERE number = i.entry) AS entry,
                   (SELECT to_json(used) FROM latest_cycle_of(m.id, i) used) AS cycle
            FROM invoices i WHERE i.id = m.last_invoice_id LIMIT 1) billed ON true
        WHERE m.subscriber_id = s.id) drawn
    WHERE s.id = account_id) item;
END;
