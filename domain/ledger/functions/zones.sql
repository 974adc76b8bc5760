-- Keeps each station's time zone under a name that means one thing.

-- A name for the same zone that PostgreSQL, GLib and browsers all read alike. PostgreSQL takes EET
-- and its like for abbreviations, which have no summer time; each becomes the place that the tz
-- database links it to. `localtime` is another zone on each host, and browsers know no `posix/`.
CREATE OR REPLACE FUNCTION portable_zone(zone text) RETURNS text LANGUAGE sql STABLE
RETURN CASE regexp_replace(zone, '^posix/', '')
    WHEN 'CET' THEN 'Europe/Brussels' WHEN 'MET' THEN 'Europe/Brussels'
    WHEN 'EET' THEN 'Europe/Athens' WHEN 'WET' THEN 'Europe/Lisbon'
    WHEN 'EST' THEN 'America/Panama' WHEN 'MST' THEN 'America/Phoenix'
    WHEN 'HST' THEN 'Pacific/Honolulu'
    WHEN 'posixrules' THEN 'America/New_York' WHEN 'Factory' THEN 'UTC'
    WHEN 'localtime' THEN coalesce((
        SELECT name FROM pg_timezone_names
        WHERE (name = 'UTC' OR name ~ '^[A-Z].*/')
          AND NOT EXISTS (SELECT FROM generate_series(timestamptz '2000-01-01Z', '2037-01-01Z',
                                                      '7 days') moment
                          WHERE moment AT TIME ZONE name <> moment AT TIME ZONE zone)
        ORDER BY name <> 'UTC', name LIMIT 1), 'UTC')
    ELSE regexp_replace(zone, '^posix/', '') END;

-- A trigger, so that it holds for a founding that is replayed and for the release's own `sanad`.
CREATE OR REPLACE FUNCTION store_portable_zone() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.timezone := portable_zone(NEW.timezone);
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER portable_zone BEFORE INSERT ON stations
    FOR EACH ROW EXECUTE FUNCTION store_portable_zone();

-- Stations that were stored before portable_zone knew their zone.
UPDATE stations SET timezone = portable_zone(timezone) WHERE timezone <> portable_zone(timezone);
