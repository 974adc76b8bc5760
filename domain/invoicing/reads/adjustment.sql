SELECT adjustment_json(e, :digits) FROM ledger e WHERE number = (SELECT entry FROM adjustments WHERE id = :id)
