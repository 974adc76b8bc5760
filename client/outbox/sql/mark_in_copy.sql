-- ?1 is the keys in doubt that the page found applied. Those and the confirmed ones are in each
-- account of this page and, if the feed has caught up (?2), in every account.
UPDATE operations INDEXED BY operations_outside_copy SET in_copy = 1
WHERE in_copy = 0
  AND (state = 'applied' OR (state = 'pending' AND key IN (SELECT value FROM json_each(?1))))
  AND (?2 OR subscriber_id IS NULL
       OR (SELECT page FROM accounts WHERE id = subscriber_id) = (SELECT pages FROM phone))
