-- Money, quantities and times as the API writes them.

CREATE OR REPLACE FUNCTION money_text(amount numeric, digits integer) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN round(amount * 0.1 ^ digits, digits)::text;

CREATE OR REPLACE FUNCTION station_money(of_station integer, amount numeric) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (SELECT money_text(amount, currency_digits) FROM stations WHERE station = of_station);

CREATE OR REPLACE FUNCTION decimal_text(units numeric, places integer) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN trim_scale(units * 0.1 ^ places)::text;

CREATE OR REPLACE FUNCTION time_text(moment timestamptz) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN replace(to_char(moment AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
                   '.000000', '');

CREATE OR REPLACE FUNCTION time_cursor(moment timestamptz) RETURNS bigint
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN extract(epoch FROM moment - timestamptz 'epoch') * 1000000;

-- Clamped, because a client may send any number as a cursor.
CREATE OR REPLACE FUNCTION cursor_time(micros bigint) RETURNS timestamptz
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN (timestamp 'epoch' + least(greatest(micros, 0), 1e16) * interval '1 microsecond')
           AT TIME ZONE 'UTC';

CREATE OR REPLACE FUNCTION seconds_since(instant timestamptz) RETURNS bigint LANGUAGE sql STABLE
    RETURN greatest(floor(extract(epoch FROM now() - instant)), 0); -- 0 for null

CREATE OR REPLACE FUNCTION milliseconds(span interval) RETURNS bigint
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN extract(epoch FROM span) * 1000;
