SELECT key, 'was refused as', o.code, 'but is entry', e.number
FROM outcomes o JOIN ledger e ON (e.station, e.document_id) = (o.station, o.key)
WHERE o.status <> 201
