-- A refused or reversed voucher has been seen. A gap is dated by the first voucher after it.
WITH holes AS MATERIALIZED (
    SELECT m.id, name, event, previous, next
    FROM members m, voucher_gaps(:station, m.id)
    WHERE previous > 0 AND next < end_of_vouchers()
      AND (:manager OR id = :viewer) AND (:member_id IS NULL OR id = :member_id)
), gaps AS (
    SELECT id AS member_id, name, previous + 1 AS first, next - 1 AS last,
           next - previous - 1 AS missing
    FROM holes h, LATERAL (
        SELECT min(seen_at) FROM (
            SELECT received_at FROM payments WHERE member_id = h.id AND voucher_number = next
            UNION ALL
            SELECT arrived_at FROM refusals WHERE member_id = h.id AND voucher_number = next
        ) sightings (seen_at)) dated (seen_at)
    WHERE (:from IS NULL OR seen_at >= :from) AND (:until IS NULL OR seen_at < :until)
    ORDER BY event, next
)
SELECT to_json(report) FROM (
    SELECT time_text(:from) AS "from", time_text(:until) AS until,
           coalesce(sum(missing), 0) AS missing, ARRAY(SELECT to_json(gaps) FROM gaps) AS items
    FROM gaps) report
