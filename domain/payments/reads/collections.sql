-- A reversal counts on its own date, against whoever took the payment.
WITH taken AS (
    SELECT member_id, 'cash' IN (debit, credit) AS in_cash,
           coalesce(sum(entries) FILTER (WHERE kind = 'payment'), 0) AS payments,
           coalesce(sum(amount) FILTER (WHERE kind = 'payment'), 0) AS received,
           coalesce(sum(amount) FILTER (WHERE kind = 'reversal'), 0) AS reversed
    FROM turnover(:from, :until)
    WHERE kind IN ('payment', 'reversal') AND (:member_id IS NULL OR member_id = :member_id)
    GROUP BY 1, 2
)
SELECT to_json(report) FROM (
    SELECT time_text(:from) AS "from", time_text(:until) AS until,
           money_text(coalesce(sum(received - reversed), 0), :digits) AS collected,
           ARRAY(SELECT to_json(item) FROM (
               SELECT member_id, name, CASE WHEN in_cash THEN 'cash' ELSE 'transfer' END AS method,
                      payments, money_text(received, :digits) AS received,
                      money_text(reversed, :digits) AS reversed,
                      money_text(received - reversed, :digits) AS collected
               FROM taken, LATERAL (SELECT * FROM members WHERE id = member_id LIMIT 1) m
               ORDER BY event, method) item) AS items
    FROM taken) report
