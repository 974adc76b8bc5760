SELECT invoice_json(e, :digits) FROM ledger e WHERE number = (SELECT entry FROM invoices WHERE id = :id)
