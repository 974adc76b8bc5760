-- $1 is settings for this transaction alone, as "name=value name=value".
SELECT set_config(split_part(setting, '=', 1), split_part(setting, '=', 2), true)
FROM string_to_table($1, ' ') AS setting
