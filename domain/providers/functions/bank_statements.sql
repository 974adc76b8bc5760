-- Reconciliation.

-- Each line of a statement against the books as they are now, then each transfer in its dates that
-- no line names.
CREATE OR REPLACE FUNCTION compare_statement(of_station integer, statement uuid)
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

CREATE OR REPLACE FUNCTION statement_json(s statements, digits integer) RETURNS json
    LANGUAGE sql STABLE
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
