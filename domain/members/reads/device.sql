SELECT device_json(d) FROM devices d WHERE id = :id AND (:manager OR member_id = :viewer)
