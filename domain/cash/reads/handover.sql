SELECT handover_json(e, :digits)
FROM ledger e
WHERE number = (SELECT entry FROM handovers WHERE id = :id AND (:manager OR member_id = :viewer))
