SELECT to_json(item) FROM (
    SELECT s.id AS subscriber_id, coalesce(p.opted_out, false) AS opted_out, p.language,
           EXISTS (SELECT FROM bad_phones WHERE subscriber_id = :id AND phone = s.phone)
               AS bad_number
    FROM subscribers s LEFT JOIN sms_preferences p ON p.id = :id
    WHERE s.id = :id) item
