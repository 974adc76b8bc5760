-- The assets at $1, as rows of journal.sql, when the books ended at entry $3. An amount is text, since
-- a sum may pass any integer, and null for zero. A page has $5 subscribers
-- after event $4, each numbered by that event, and the first page has the station's money too.
-- A subscriber's balance starts from the close at $2, and its entries are after $6 and through $7.
WITH flows AS (
    SELECT debit, credit, member_id, provider, amount FROM turnover(NULL, $1)
    UNION ALL
    SELECT debit, credit, member_id, provider, -amount FROM ledger
    WHERE number > $3 AND effective_at < $1
), balances (number, account, balance, subscriber_id, account_number, name, member_id, provider) AS (
    SELECT 0, account, sum(amount * change_in(account, debit, credit, 1)), NULL::uuid, NULL, NULL,
           CASE account WHEN 'cash' THEN member_id END, CASE account WHEN 'clearing' THEN provider END
    FROM flows, unnest('{cash, clearing, till}'::account[]) account
    WHERE $4 = 0 AND account IN (debit, credit)
    GROUP BY 2, 7, 8
    UNION ALL
    SELECT event, 'receivable',
           (SELECT coalesce(sum(change_in('receivable', debit, credit, amount)), 0)
            FROM (SELECT * FROM ledger
                  WHERE subscriber_id = s.id AND number > (SELECT $6) AND number <= (SELECT $7)
                  OFFSET 0) own
            WHERE CASE kind WHEN 'opening' THEN effective_at = $2
                            ELSE kind <> 'closing' AND effective_at >= $2 AND effective_at < $1 END),
           id, account_number, name, NULL, NULL
    FROM (SELECT * FROM subscribers WHERE event > $4 ORDER BY event LIMIT $5) s
    OFFSET 0
)
SELECT number, $1, 'brought_forward', CASE WHEN balance > 0 THEN account ELSE 'carried_forward' END,
       CASE WHEN balance > 0 THEN 'carried_forward' ELSE account END, 
       CASE WHEN balance <> 0 THEN money_text(abs(balance), (SELECT currency_digits FROM stations)) END, NULL::uuid,
       subscriber_id, account_number, name, (SELECT cash_account_names()) ->> member_id::text AS holder,
       coalesce(provider, 'unnamed')
FROM balances
ORDER BY number, account, holder, provider
