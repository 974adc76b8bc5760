-- To anyone but its sender ($2) and the managers ($3), a key looks as if it was never sent. A
-- withdrawal is shown to all, since the key may have been another member's.
SELECT operation, fingerprint, status, code, answer
FROM receipts
WHERE id = $1 AND (member_id = $2 OR $3 OR operation = 'operation.withdraw')
