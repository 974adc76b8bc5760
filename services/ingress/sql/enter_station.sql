-- Row-level security shows this station alone, until the exchange ends.
SELECT set_config('sanad.station', $1::text, true)
