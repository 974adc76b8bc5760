SELECT to_json(item) FROM (
    SELECT coalesce(m.language, 'ar') AS language, m.quiet_from, m.quiet_until,
           relay_is_paused('sms', s) AS quiet_now
    FROM stations s LEFT JOIN message_settings m USING (station)) item
