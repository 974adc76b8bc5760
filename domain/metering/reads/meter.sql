SELECT meter_json(m) FROM meters m WHERE id = :id
