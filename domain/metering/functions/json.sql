-- A meter as the API shows it.

CREATE OR REPLACE FUNCTION meter_json(m meters) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT m.id, m.subscriber_id, m.serial, decimal_text(m.reading, 3) AS reading, m.digits,
           decimal_text(m.multiplier, 3) AS multiplier,
           decimal_text(m.unbilled, 6) AS unbilled_consumption, m.in_service,
           decimal_text(m.initial_reading, 3) AS initial_reading,
           decimal_text(m.final_reading, 3) AS final_reading, m.replaced_by,
           m.last_invoice_id) item);
