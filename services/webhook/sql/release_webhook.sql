-- $4 is a pause in microseconds; $5 is 'well' or 'failing', or null if nothing was attempted.
UPDATE webhook_cursors
SET position = greatest(position, $3), leased_until = now() - interval '1 microsecond',
    paused_until = now() + ($4 - 1) * interval '1 microsecond', given_up = coalesce($6, given_up),
    failing_since = CASE $5 WHEN 'well' THEN NULL WHEN 'failing' THEN coalesce(failing_since, now())
                            ELSE failing_since END
WHERE station = $1 AND webhook_id = $2
