-- Every template, each with the station's language and its next quiet hours.
SELECT t.occasion, t.language, t.text, settings.*
FROM templates_in_force($1) t
LEFT JOIN (SELECT m.language, quiet.starts_at, quiet.ends_at
           FROM message_settings m,
                quiet_hours(m.quiet_from::time, m.quiet_until::time,
                            (SELECT timezone FROM stations WHERE station = $1), now()) quiet
           WHERE m.station = $1 LIMIT 1) settings ON true
