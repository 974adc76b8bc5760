SELECT json_build_object('result', result, 'row', source_row, 'provider_reference', provider_reference,
                         'stated', money_text(stated, :digits), 'payment_id', payment_id,
                         'recorded', money_text(recorded, :digits)), place
FROM compare_statement(:station, :id)
WHERE place > coalesce(:after, -1)
  AND CASE WHEN :result IS NULL THEN true WHEN :result = 'differences' THEN result <> 'matched'
           ELSE result = :result END
ORDER BY place LIMIT :limit
