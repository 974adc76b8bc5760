-- Moves each counter of station $1 past the numbers that are taken. Gives a row if any moved.
UPDATE stations
SET (last_event, last_entry, last_invoice)
  = (greatest(last_event, event), greatest(last_entry, entry), greatest(last_invoice, invoice))
FROM (SELECT (SELECT max(number) FROM events WHERE station = $1),
             (SELECT max(number) FROM ledger WHERE station = $1),
             (SELECT max(number) FROM invoices WHERE station = $1)) taken (event, entry, invoice)
WHERE station = $1 AND (event > last_event OR entry > last_entry OR invoice > last_invoice)
RETURNING station
