SELECT json_object('token_digest', token_digest, 'member', json(member), 'station', json(station))
FROM phone
