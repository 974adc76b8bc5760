SELECT FROM statements WHERE public_id = :id
