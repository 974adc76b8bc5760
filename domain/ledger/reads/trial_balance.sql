-- A close's pair is left out, so the end of a closed period still shows what was owed.
WITH flows AS (
    SELECT *, false AS inside FROM turnover(NULL, least(:from, :until)) WHERE :from IS NOT NULL
    UNION ALL
    SELECT *, true FROM turnover(:from, :until)
), accounts AS (
    SELECT account, CASE account WHEN 'clearing' THEN provider END AS provider,
           coalesce(sum(debited - credited) FILTER (WHERE NOT inside), 0) AS opening,
           coalesce(sum(debited) FILTER (WHERE inside), 0) AS debits,
           coalesce(sum(credited) FILTER (WHERE inside), 0) AS credits,
           sum(debited - credited) AS balance
    FROM flows,
        LATERAL (VALUES (debit, amount, 0), (credit, 0, amount)) side (account, debited, credited)
    GROUP BY 1, 2
)
SELECT to_json(report) FROM (
    SELECT time_text(:from) AS "from", time_text(:until) AS until,
           money_text(coalesce(sum(greatest(balance, 0)), 0), :digits) AS debit_balances,
           money_text(coalesce(sum(greatest(-balance, 0)), 0), :digits) AS credit_balances,
           ARRAY(SELECT to_json(item) FROM (
               SELECT account, provider, money_text(opening, :digits) AS opening,
                      money_text(debits, :digits) AS debits,
                      money_text(credits, :digits) AS credits,
                      money_text(balance, :digits) AS balance
               FROM accounts ORDER BY account, provider) item) AS items
    FROM accounts) report
