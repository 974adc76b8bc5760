-- A payment as the API shows it.

CREATE OR REPLACE FUNCTION payment_json(e ledger, digits integer) RETURNS json LANGUAGE sql STABLE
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
