-- Entries, events and invoices are numbered from 1 to the station's counter, without a gap.
WITH series AS (
    SELECT 'entry' AS name, number, lag(number) OVER (ORDER BY number) AS previous
    FROM ledger WHERE station = $1
    UNION ALL
    SELECT 'event', number, lag(number) OVER (ORDER BY number) FROM events WHERE station = $1
    UNION ALL
    SELECT 'invoice', number, lag(number) OVER (ORDER BY number) FROM invoices WHERE station = $1
)
SELECT format('%s numbers jump from %s to %s', name, coalesce(previous, 0), number)
FROM series WHERE number <> coalesce(previous, 0) + 1
UNION ALL
SELECT format('the last %s is number %s, but the station has counted %s',
              counters.name, coalesce(last, 0), counted)
FROM stations, LATERAL (VALUES
    ('entry', last_entry, (SELECT max(number) FROM ledger WHERE station = $1)),
    ('event', last_event, (SELECT max(number) FROM events WHERE station = $1)),
    ('invoice', last_invoice, (SELECT max(number) FROM invoices WHERE station = $1))
) counters (name, counted, last)
WHERE station = $1 AND counted <> coalesce(last, 0)
