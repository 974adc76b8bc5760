-- A replaced meter leaves what it measured after its last live invoice, give or take whole turns of
-- its dial. The newest meter in its place holds all that was left so, less what has been billed since.
WITH own AS MATERIALIZED (
    SELECT *, coalesce(final_reading - reading, 0)::numeric * multiplier AS stretch,
           CASE WHEN replaced_by IS NOT NULL THEN 10::numeric ^ (digits + 3) * multiplier END AS turn
    FROM meters WHERE station = $1
), left_over AS (
    SELECT first_meter_id, sum(consumption) AS total FROM (
        SELECT first_meter_id, uncovered FROM own
        UNION ALL
        SELECT first_meter_id, -inherited FROM invoices i JOIN own ON own.id = meter_id
        WHERE i.station = $1 AND inherited <> 0 AND reversal_id IS NULL
    ) moves (first_meter_id, consumption) GROUP BY 1
)
SELECT format('meter %s left %s kWh to its successor, but its readings give %s', id,
              decimal_text(uncovered, 6), decimal_text(stretch, 6))
FROM own WHERE uncovered < 0 OR coalesce((uncovered - stretch) % turn, uncovered - stretch) <> 0
UNION ALL
SELECT format('meter %s has %s kWh unbilled, but should have %s', id, decimal_text(unbilled, 6),
              decimal_text(due, 6))
FROM own JOIN left_over USING (first_meter_id),
    LATERAL (SELECT CASE WHEN replaced_by IS NULL THEN total ELSE 0 END) expected (due)
WHERE unbilled <> due
