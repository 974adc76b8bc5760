SELECT subscriber_json(s, :digits) FROM subscribers s WHERE id = :id
