SELECT payment_json(e, :digits), time_cursor(effective_at), number
FROM listed_entries('payment', :subscriber_id, CASE WHEN :manager THEN :member_id ELSE :viewer END,
                    :from, :until, :after, :after_tie) e
WHERE (:manager OR coalesce(:member_id, :viewer) = :viewer)
  AND CASE :method WHEN 'cash' THEN debit = 'cash'
                   WHEN 'transfer' THEN debit = 'clearing' ELSE true END
ORDER BY effective_at DESC, number DESC LIMIT :limit
