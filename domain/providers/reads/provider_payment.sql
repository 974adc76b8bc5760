SELECT provider_payment_json(p, :digits) FROM provider_payments p
WHERE id = :id AND (:manager OR member_id = :viewer)
