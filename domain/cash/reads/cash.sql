-- Refused cash is as of now. A voucher refused several times counts once, at its latest amount,
-- until it is in the books or none of its refusals is open.
WITH moved AS MATERIALIZED (
    SELECT member_id, kind, inside, sum(amount * change_in('cash', debit, credit, 1)) AS change
    FROM turnover_to_date(:from, :until)
    WHERE kind IN ('payment', 'reversal', 'handover', 'handover_reversal')
      AND (:manager OR member_id = :viewer) AND (:member_id IS NULL OR member_id = :member_id)
    GROUP BY 1, 2, 3
), vouchers AS (
    SELECT DISTINCT ON (r.first_id) first.member_id, r.cash
    FROM refusals r JOIN refusals first ON first.id = r.first_id
    WHERE r.resolution IS NULL AND r.cash IS NOT NULL AND first.payment_id IS NULL
    ORDER BY r.first_id, r.event DESC
), sums AS (
    -- Each member adds an empty row, so that no join can compare every member with every other's.
    SELECT member_id, coalesce(sum(change), 0) AS since_from,
           coalesce(sum(change) FILTER (WHERE NOT inside), 0) AS since_until,
           coalesce(sum(change) FILTER (WHERE inside AND kind IN ('payment', 'reversal')), 0) AS collected,
           coalesce(-sum(change) FILTER (WHERE inside AND kind IN ('handover', 'handover_reversal')), 0)
               AS handed_over,
           coalesce(sum(refused), 0) AS refused, count(refused) AS refused_vouchers
    FROM (SELECT *, NULL::bigint AS refused FROM moved
          UNION ALL SELECT member_id, NULL, NULL, NULL, cash FROM vouchers
          UNION ALL SELECT id, NULL, NULL, NULL, NULL FROM members) parts
    WHERE (:manager OR member_id = :viewer) AND (:member_id IS NULL OR member_id = :member_id)
    GROUP BY member_id
), holders AS (
    SELECT id, name, event, cash - since_from AS opening, collected, handed_over,
           cash - since_until AS held, refused, refused_vouchers
    FROM sums, LATERAL (SELECT * FROM members WHERE id = member_id LIMIT 1) m
)
SELECT to_json(report) FROM (
    SELECT time_text(:from) AS "from", time_text(:until) AS until,
           money_text(coalesce(sum(held), 0), :digits) AS cash_held,
           money_text(coalesce(sum(refused), 0), :digits) AS refused_cash,
           money_text(coalesce(sum(greatest(held, 0)), 0), :digits) AS cash_due,
           money_text(coalesce(sum(greatest(-held, 0)), 0), :digits) AS surplus,
           ARRAY(SELECT to_json(item) FROM (
               SELECT id AS member_id, name, money_text(opening, :digits) AS opening,
                      money_text(collected, :digits) AS collected,
                      money_text(handed_over, :digits) AS handed_over,
                      money_text(held, :digits) AS cash_held,
                      money_text(refused, :digits) AS refused_cash, refused_vouchers
               FROM holders ORDER BY event) item) AS items
    FROM holders) report
