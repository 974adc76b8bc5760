-- What follows from the entry kinds and the accounts in the features' labels.def. The lists become
-- constants, which cost a query or an insert nothing.

-- turnover_kinds() is every kind but the pair that a close writes. charge_kinds() is those that may
-- add to a debt, or take such an entry back.
CREATE OR REPLACE PROCEDURE declare_entry_kinds(kinds text[], charges text[]) LANGUAGE plpgsql AS $$
DECLARE
    list text := 'CREATE OR REPLACE FUNCTION %I() RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
                      RETURN %L::text[]';
BEGIN
    EXECUTE format(list, 'turnover_kinds', kinds);
    EXECUTE format(list, 'charge_kinds', charges);
END $$;
REVOKE EXECUTE ON PROCEDURE declare_entry_kinds FROM PUBLIC;

-- An entry names a subscriber exactly if one of its accounts is a subscriber's. Its `balance` is
-- then that of their receivable, moved or not. NOT VALID spares a scan of the stored entries, and
-- still checks every new one. The rule is kept as the comment, to see whether it has changed.
CREATE OR REPLACE PROCEDURE declare_ledger_check(subscriber_accounts account[]) LANGUAGE plpgsql AS $$
DECLARE
    rule text := format(
        'amount >= 0 AND debit <> credit AND effective_at >= occurred_at'
        ' AND (subscriber_id IS NOT NULL) = (debit = ANY (%1$L) OR credit = ANY (%1$L))'
        ' AND (subscriber_id IS NULL) = (balance IS NULL) AND kind = ANY (%2$L)',
        subscriber_accounts, turnover_kinds() || '{closing, opening}');
BEGIN
    IF rule IS DISTINCT FROM (SELECT obj_description(oid, 'pg_constraint') FROM pg_constraint
                              WHERE conrelid = 'ledger'::regclass AND conname = 'ledger_check') THEN
        EXECUTE format('ALTER TABLE ledger DROP CONSTRAINT ledger_check,
                                           ADD CONSTRAINT ledger_check CHECK (%1$s) NOT VALID;
                        COMMENT ON CONSTRAINT ledger_check ON ledger IS %1$L', rule);
    END IF;
END $$;
REVOKE EXECUTE ON PROCEDURE declare_ledger_check FROM PUBLIC;
