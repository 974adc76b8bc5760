SELECT to_json(me) FROM (
    SELECT (SELECT member_json(m, :digits) FROM members m WHERE id = :viewer) AS member,
           (SELECT device_json(d) FROM devices d WHERE id = :viewer_device) AS device,
           (SELECT to_json(own) FROM (
                SELECT id, name, currency, currency_digits, timezone, country, cycle,
                       time_text(closed_until) AS closed_until
                FROM stations) own) AS station) me
