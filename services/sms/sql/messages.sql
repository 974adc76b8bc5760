SELECT template, source_id, recipient, amount, balance
FROM sms
WHERE station = $1 AND event > $2 AND event <= $3
ORDER BY event
