-- An operation saved before its meter or invoice was in the copy learns whose it is.
UPDATE operations SET subscriber_id = (SELECT subscriber_id FROM owners WHERE id = target)
WHERE subscriber_id IS NULL AND in_copy = 0 AND EXISTS (SELECT 1 FROM owners WHERE id = target)
