-- A refused or reversed voucher has been seen. A gap is dated by the first voucher after it.
WITH seen AS (
    SELECT member_id, voucher_number, min(seen_at) AS seen_at,
           lag(voucher_number) OVER (PARTITION BY member_id ORDER BY voucher_number) AS previous
    FROM (SELECT member_id, voucher_number, received_at AS seen_at FROM payments
          UNION ALL
          SELECT member_id, voucher_number, arrived_at FROM refusals) vouchers
    WHERE voucher_number IS NOT NULL
      AND (:manager OR member_id = :viewer) AND (:member_id IS NULL OR member_id = :member_id)
    GROUP BY member_id, voucher_number
), gaps AS (
    SELECT member_id, name, previous + 1 AS first, voucher_number - 1 AS last,
           voucher_number - previous - 1 AS missing
    FROM seen JOIN members ON id = member_id
    WHERE voucher_number - previous > 1
      AND (:from IS NULL OR seen_at >= :from) AND (:until IS NULL OR seen_at < :until)
    ORDER BY event, voucher_number
)
SELECT to_json(report) FROM (
    SELECT time_text(:from) AS "from", time_text(:until) AS until,
           coalesce(sum(missing), 0) AS missing, ARRAY(SELECT to_json(gaps) FROM gaps) AS items
    FROM gaps) report
