-- Reading the ledger. A document is shown through its entry, which holds its dates.

-- What an entry adds to an account.
CREATE OR REPLACE FUNCTION change_in(account account, debit account, credit account, amount bigint)
    RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE account WHEN debit THEN amount WHEN credit THEN -amount ELSE 0 END;

-- The entries left for a list that runs from the newest to the oldest. The cursor takes the place
-- of `until`: given both bounds, an index scan may start at the wrong one. The member is hidden
-- from the planner, which would otherwise look for a busy member's entries among everyone's.
CREATE OR REPLACE FUNCTION listed_entries(of_kind text, of_subscriber uuid, of_member uuid, since timestamptz,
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

-- `balance` is the caller's, since a ledger runs in posting order and a statement by date.
CREATE OR REPLACE FUNCTION entry_json(e ledger, balance numeric, digits integer) RETURNS json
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

CREATE OR REPLACE FUNCTION reversal_json(reversal_id uuid) RETURNS json LANGUAGE sql STABLE STRICT
RETURN (SELECT to_json(item) FROM (
    SELECT id, member_id, reason,
           (SELECT time_text(occurred_at) FROM ledger WHERE number = entry) AS occurred_at
    FROM reversals WHERE id = reversal_id) item);
