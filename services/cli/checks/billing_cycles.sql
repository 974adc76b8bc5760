-- What a meter has used of a cycle's blocks is what its live invoices billed, with one fee at most.
WITH billed AS (
    SELECT cycle_id AS id, sum(consumption) AS total, count(*) FILTER (WHERE fee > 0) AS fees
    FROM invoices WHERE station = $1 AND reversal_id IS NULL GROUP BY 1
), compared AS (
    SELECT id, coalesce(consumption, 0) AS used, coalesce(fee_charged::integer, 0) AS charged,
           coalesce(total, 0) AS total, coalesce(fees, 0) AS fees
    FROM (SELECT * FROM cycles WHERE station = $1) c FULL JOIN billed USING (id)
)
SELECT format('cycle %s has used %s kWh and %s fees, but its live invoices have %s kWh and %s fees',
              id, decimal_text(used, 6), charged, decimal_text(total, 6), fees)
FROM compared WHERE (used, charged) <> (total, fees)
