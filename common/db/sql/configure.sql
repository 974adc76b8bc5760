-- $1 is settings for the session, as "name=value name=value".
SELECT set_config(split_part(setting, '=', 1), split_part(setting, '=', 2), false)
FROM string_to_table($1, ' ') AS setting
