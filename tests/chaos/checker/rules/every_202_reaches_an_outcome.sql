-- And the one that it deserved, whether or not the phone ever asked.
SELECT key, 'was accepted, and then',
       CASE WHEN r.id IS NULL THEN 'lost' ELSE coalesce(r.code, 'applied') END
FROM answers a
LEFT JOIN receipts r ON (r.station, r.id) = (a.station, a.key)
LEFT JOIN ledger e ON (e.station, e.document_id, e.amount) = (a.station, a.key, a.amount)
WHERE a.status = 202
  AND (r.id IS NULL OR coalesce(r.code, 'APPLIED') <> meant
       OR meant = 'APPLIED' AND e.number IS NULL)
