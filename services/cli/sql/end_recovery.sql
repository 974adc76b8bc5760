-- A call to a provider leaves only a lease until it is reported, and leases are not replayed. Any
-- order that is due may therefore have been sent, and a lost lease has it queried first.
WITH doubted AS (
    INSERT INTO provider_leases (station, attempt_id, provider, call, lost, expires_at)
    SELECT station, id, provider, calls + 1, false, now() FROM provider_attempts
    WHERE next_call_at IS NOT NULL AND step = 'submit'
    ON CONFLICT (station, attempt_id) DO UPDATE SET call = excluded.call
)
-- The new epoch excuses the receipts that the workers look for, and ends every feed cursor.
UPDATE recovery SET needed = false, epoch = greatest(epoch + 1, time_cursor(now()))
