-- Looking only inside the gaps that the last close kept finds what reading every voucher does.
WITH actual AS (
    SELECT id, previous, next FROM members m, LATERAL (
        SELECT lag(number, 1, 0::bigint) OVER (ORDER BY number), number
        FROM (SELECT voucher_number FROM payments WHERE station = $1 AND member_id = m.id
                                                    AND voucher_number IS NOT NULL
              UNION ALL
              SELECT voucher_number FROM refusals WHERE station = $1 AND member_id = m.id
                                                    AND voucher_number IS NOT NULL
              UNION ALL
              SELECT end_of_vouchers()) seen (number)) gap (previous, next)
    WHERE station = $1 AND next - previous > 1
), reported AS (
    SELECT id, previous, next FROM members, voucher_gaps(station, id) WHERE station = $1
)
SELECT format('member %s has no voucher between %s and %s, which the report misses', id, previous, next)
FROM (TABLE actual EXCEPT ALL TABLE reported) missed
UNION ALL
SELECT format('member %s is wrongly reported to have a gap between vouchers %s and %s',
              id, previous, next)
FROM (TABLE reported EXCEPT ALL TABLE actual) invented
