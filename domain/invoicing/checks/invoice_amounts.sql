-- An invoice's amount is the sum of its lines, and its arrears are the balance before its entry.
SELECT format('invoice %s is for %s, but its lines sum to %s', id, station_money($1, amount), total)
FROM (SELECT id, amount, (SELECT coalesce(sum((line ->> 'amount')::numeric), 0)
                          FROM json_array_elements(lines) line) AS total
      FROM invoices WHERE station = $1) summed
WHERE amount <> total * (SELECT 10::numeric ^ currency_digits FROM stations WHERE station = $1)
UNION ALL
SELECT format('invoice %s has arrears of %s, but the balance before it was %s',
              id, station_money($1, arrears), station_money($1, e.balance::numeric - e.amount))
FROM invoices i JOIN ledger e ON e.station = $1 AND e.kind = 'invoice' AND e.number = i.entry
WHERE i.station = $1 AND arrears <> e.balance::numeric - e.amount
