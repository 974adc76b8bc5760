-- Each subscriber's entries in a closed period sum to zero, and the periods follow one another up
-- to the station's last close.
WITH closed AS (
    SELECT id, starts_at, until, lag(until) OVER (ORDER BY until) AS previous,
           row_number() OVER (ORDER BY until) - 1 AS place
    FROM periods WHERE station = $1
), unsettled AS (
    SELECT width_bucket(effective_at, ARRAY(SELECT until FROM closed ORDER BY until)) AS place,
           subscriber_id, sum(change_in('receivable', debit, credit, amount)) AS total
    FROM ledger WHERE station = $1 AND effective_at < (SELECT max(until) FROM closed)
    GROUP BY 1, 2
)
SELECT format('subscriber %s sums to %s, not zero, in the period closed at %s',
              subscriber_id, station_money($1, total), time_text(until))
FROM unsettled JOIN closed USING (place) WHERE total <> 0
UNION ALL
SELECT format('period %s starts at %s, but the one before ends at %s', id,
              coalesce(time_text(starts_at), 'no time'), coalesce(time_text(previous), 'no time'))
FROM closed WHERE starts_at IS DISTINCT FROM previous
UNION ALL
SELECT format('the station is closed until %s, but its last period ends at %s',
              coalesce(time_text(closed_until), 'no time'), coalesce(time_text(last), 'no time'))
FROM stations, (SELECT max(until) FROM closed) periods (last)
WHERE station = $1 AND closed_until IS DISTINCT FROM last
