SELECT member_json(m, :digits) FROM members m WHERE id = :id
