-- An invoice's tally is what the live invoices of its meter, and of those it replaced, had billed in
-- its cycle, with one fee at most. Each names the one before, and a meter repeats its last one's.
WITH own AS (
    SELECT * FROM meters WHERE station = $1
), live AS (
    SELECT i.id, i.tally_cycle, i.tally_latest_cycle, i.tally_consumption, i.tally_fee_charged,
           sum(consumption) OVER in_cycle AS total,
           count(*) FILTER (WHERE fee > 0) OVER in_cycle AS fees,
           max(i.tally_cycle) OVER on_meter AS latest_cycle,
           meter_previous_id, lag(i.id) OVER on_meter AS follows
    FROM invoices i JOIN own ON own.id = meter_id
    WHERE i.station = $1 AND reversal_id IS NULL
    WINDOW on_meter AS (PARTITION BY first_meter_id ORDER BY number),
           in_cycle AS (PARTITION BY first_meter_id, i.tally_cycle ORDER BY number)
)
SELECT format('invoice %s counts %s kWh and %s fees in its cycle and %s as the latest, but the live '
              'invoices have %s kWh and %s fees, and %s', id, decimal_text(tally_consumption, 6),
              tally_fee_charged::integer, tally_latest_cycle, decimal_text(total, 6), fees, latest_cycle)
FROM live
WHERE (tally_consumption, tally_fee_charged::integer, tally_latest_cycle) <> (total, fees, latest_cycle)
UNION ALL
SELECT format('invoice %s does not name the live invoice before it on its meter', id)
FROM live WHERE meter_previous_id IS DISTINCT FROM follows
UNION ALL
SELECT format('meter %s has another tally of its cycle than its last invoice', m.id)
FROM own m LEFT JOIN live i ON i.id = m.last_invoice_id
WHERE (m.tally_cycle, m.tally_latest_cycle, m.tally_consumption, m.tally_fee_charged)
      <> (coalesce(i.tally_cycle, 0), coalesce(i.tally_latest_cycle, 0),
          coalesce(i.tally_consumption, 0), coalesce(i.tally_fee_charged, false))
