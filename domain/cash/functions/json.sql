-- A handover as the API shows it.

CREATE OR REPLACE FUNCTION handover_json(e ledger, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT h.id, h.member_id, money_text(h.amount, digits) AS amount,
           money_text(m.cash, digits) AS cash_held, h.recorded_by,
           time_text(e.occurred_at) AS occurred_at, time_text(e.effective_at) AS effective_at,
           h.reversal_id IS NOT NULL AS reversed, reversal_json(h.reversal_id) AS reversal
    FROM handovers h, members m
    WHERE h.id = e.document_id AND m.id = e.member_id) item);
