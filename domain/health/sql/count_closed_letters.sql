-- Of partition $1, whose first letter is at offset $2 and was written at $3.
SELECT count(*) FROM closed_letters WHERE partition = $1 AND "offset" >= $2 AND closed_at >= $3
