SELECT payment_json(e, :digits) FROM ledger e WHERE number = (SELECT entry FROM payments WHERE id = :id)
