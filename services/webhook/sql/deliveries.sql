-- For endpoint $2 of station $1: up to $6 retries that are due, and up to $6 of the events after
-- $3 through $4 that match $5. The two kinds alternate, so that neither holds the other back.
SELECT e.number, e.type, e.subject_id, e.subscriber_id, e.recorded_at,
       CASE split_part(e.type::text, '.', 1)
           WHEN 'payment' THEN (SELECT amount FROM payments WHERE station = $1
                                AND id BETWEEN e.subject_id AND e.subject_id ORDER BY id LIMIT 1)
           WHEN 'invoice' THEN (SELECT amount FROM invoices WHERE station = $1
                                AND id BETWEEN e.subject_id AND e.subject_id ORDER BY id LIMIT 1)
           WHEN 'adjustment' THEN (SELECT amount FROM adjustments WHERE station = $1
                                   AND id BETWEEN e.subject_id AND e.subject_id ORDER BY id LIMIT 1)
       END,
       e.attempts, e.is_retry
FROM ((SELECT e.*, r.attempts, true AS is_retry
       FROM webhook_retries r,
       LATERAL (SELECT * FROM events WHERE station = $1 AND number = r.event LIMIT 1) e
       WHERE r.station = $1 AND r.webhook_id = $2 AND r.due_at <= now()
       ORDER BY r.due_at LIMIT $6)
      UNION ALL
      (SELECT *, 0, false FROM events
       WHERE station = $1 AND number > $3 AND number <= $4
         AND type::text LIKE ANY ((SELECT webhook_patterns($5))::text[])
       ORDER BY number LIMIT $6)) e
ORDER BY row_number() OVER (PARTITION BY e.is_retry ORDER BY e.number), e.is_retry
