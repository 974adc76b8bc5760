SELECT statement_json(s, :digits) FROM statements s WHERE public_id = :id
