-- ?2 is the answer of /v1/me, of which only what does not move with the books is kept.
UPDATE phone
SET token_digest = ?1, member = json_remove(?2 -> 'member', '$.cash_held'),
    station = json_remove(?2 -> 'station', '$.closed_until')
