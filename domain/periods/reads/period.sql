SELECT period_json(p) FROM periods p WHERE id = :id
