-- A row for each station $1 and key $2, in their order, with its receipt if it has one.
-- `sanad migrate` runs this on an earlier release's schema.
SELECT r.answer IS NOT NULL, r.code, r.answer
FROM unnest($1, $2) WITH ORDINALITY AS k (station, id, place)
LEFT JOIN LATERAL (
    SELECT code, answer FROM receipts WHERE station = k.station AND id = k.id LIMIT 1
) r ON true
ORDER BY k.place
