-- A meter's live invoices run from its initial reading to its present one, each starting where the
-- one before ended.
WITH steps AS (
    SELECT id AS meter_id, 0 AS place, 'its initial reading' AS name, NULL::bigint AS starts,
           initial_reading AS ends
    FROM meters WHERE station = $1
    UNION ALL
    SELECT meter_id, number, 'invoice ' || id, previous_reading, reading
    FROM invoices WHERE station = $1 AND reversal_id IS NULL
    UNION ALL
    SELECT id, NULL, 'the meter', reading, NULL FROM meters WHERE station = $1
)
SELECT format('meter %s: %s goes on from %s, but %s', meter_id, name, decimal_text(starts, 3),
              coalesce('the reading before is ' || decimal_text(previous, 3), 'there is no such meter'))
FROM (SELECT *, lag(ends) OVER (PARTITION BY meter_id ORDER BY place NULLS LAST) AS previous
      FROM steps) chain
WHERE starts IS DISTINCT FROM previous
