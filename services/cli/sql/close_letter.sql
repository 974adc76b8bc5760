-- Never before the letter's own time, $3, whichever clock is ahead.
INSERT INTO closed_letters VALUES ($1, $2, $4::letter_state, greatest(now(), $3), $5)
ON CONFLICT (partition, "offset") DO UPDATE
    SET state = excluded.state, closed_at = excluded.closed_at, note = excluded.note
