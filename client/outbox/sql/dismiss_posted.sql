-- ?1 is the refused keys whose vouchers have since reached the books, as by a manager's hand.
UPDATE operations SET state = 'dismissed'
WHERE key IN (SELECT value FROM json_each(?1)) AND +state = 'blocked'
