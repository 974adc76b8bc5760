WITH made AS (
    INSERT INTO stations (id, name, currency, currency_digits, timezone, country, cycle)
    VALUES ($1, $2, $3, $4, $5, $6, $7::billing_cycle)
    RETURNING station
)
INSERT INTO relay_cursors (station, relay) SELECT station, unnest('{sms, events}'::text[]) FROM made
