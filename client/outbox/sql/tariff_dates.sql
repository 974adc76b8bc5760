-- The tariffs of subscriber ?1, or for NULL the station's, the last saved first. Their times, which
-- the server writes as 2026-03-10T09:00:00.250000Z with or without the fraction, are microseconds.
SELECT json_group_array(json_object(
    'id', id,
    'from', unixepoch(substr(starts, 1, 19)) * 1000000 + CAST(substr(starts, 21, 6) AS INTEGER),
    'first_day', coalesce(unixepoch(first_day), -- which a copy from a server of 0.1.0 lacks
                          unixepoch(substr(starts, 1, 19)) + (SELECT utc_offset FROM phone)) / 86400,
    'until', unixepoch(substr(ends, 1, 19)) * 1000000 + CAST(substr(ends, 21, 6) AS INTEGER)))
FROM (SELECT id, tariff ->> 'effective_from' AS starts, tariff ->> 'effective_until' AS ends,
             tariff ->> 'first_day' AS first_day
      FROM tariffs WHERE subscriber_id IS ?1 ORDER BY event DESC)
