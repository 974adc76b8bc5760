INSERT INTO sms_states (station, event, state, reason, voided_id)
SELECT station, event, 'withheld', reason, CASE reason WHEN 'voided' THEN source_id END
FROM unnest($1, $2, $3, $4) AS withheld (station, event, reason, source_id)
ON CONFLICT DO NOTHING
