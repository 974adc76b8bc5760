INSERT INTO bad_phones (station, subscriber_id, phone)
SELECT * FROM unnest($1, $2, $3)
ON CONFLICT (station, subscriber_id) DO UPDATE SET phone = excluded.phone
