SELECT portable_zone(name) FROM pg_timezone_names WHERE lower(name) = lower($1)
