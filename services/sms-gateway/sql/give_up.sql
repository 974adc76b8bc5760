-- Kannel did not answer, or the gateway died with these in hand, and no report has come since.
UPDATE gateway_messages
SET state = 'unknown', reason = 'Kannel''s answer never came', unreported = true,
    recipient = NULL, text = NULL
WHERE id = ANY (ARRAY(SELECT id FROM gateway_messages WHERE state = 'sending' AND due_at < now()
                      ORDER BY due_at LIMIT 1000 FOR UPDATE SKIP LOCKED))
