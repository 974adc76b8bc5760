SELECT document_id, 'is entry', number, 'but no phone sent that key'
FROM ledger e
WHERE NOT EXISTS (SELECT FROM answers a WHERE (a.station, a.key) = (e.station, e.document_id))
