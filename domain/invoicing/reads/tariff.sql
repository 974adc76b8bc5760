SELECT tariff_json(t, :digits) FROM tariffs t WHERE id = :id
