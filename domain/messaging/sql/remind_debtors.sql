-- An event and a message for each debtor of station $1 who has a phone. $2 is the run, whose own
-- event is the station's last. A reminder's `amount` is the least debt for which it is still sent.
WITH run AS (
    SELECT * FROM reminder_runs WHERE station = $1 AND id = $2
), debtors AS (
    SELECT s.id, s.phone, s.balance, run.event + row_number() OVER (ORDER BY s.id) AS event
    FROM run, subscribers s
    WHERE s.station = $1 AND s.balance >= run.minimum_balance AND s.phone IS NOT NULL
), announced AS (
    INSERT INTO events (station, type, number, recorded_at, subject_id, subscriber_id,
                        amount, balance, recipient)
    SELECT $1, 'reminder.queued', d.event, run.requested_at, $2, d.id,
           run.minimum_balance, d.balance, d.phone
    FROM run, debtors d
), counted AS (
    UPDATE reminder_runs SET debtors = (SELECT count(*) FROM debtors)
    WHERE station = $1 AND id = $2
    RETURNING debtors
)
UPDATE stations SET last_event = last_event + (SELECT debtors FROM counted) WHERE station = $1
