SELECT key, 'was answered', o.status, o.code, 'but its receipt has', r.status, r.code
FROM outcomes o LEFT JOIN receipts r ON (r.station, r.id) = (o.station, o.key)
WHERE (r.status, coalesce(r.code, 'APPLIED')) IS DISTINCT FROM (o.status, o.code)
