-- Gaps in a member's voucher numbers.

-- No voucher has this number or a greater one.
CREATE OR REPLACE FUNCTION end_of_vouchers() RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN 9223372036854775807;

-- Each range of a member's voucher numbers that is neither paid nor refused, as the numbers on either
-- side of it. The first range follows 0, and the last reaches end_of_vouchers. A gap can only shrink,
-- so only those that the last close kept are searched.
CREATE OR REPLACE FUNCTION voucher_gaps(of_station integer, of_member uuid)
RETURNS TABLE (previous bigint, next bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH kept AS (
        SELECT previous, next FROM gaps_at_close
        WHERE station = (SELECT of_station) AND member_id = of_member
    )
    SELECT gap.*
    FROM (TABLE kept UNION ALL SELECT 0, end_of_vouchers() WHERE NOT EXISTS (TABLE kept) OFFSET 0) old,
        LATERAL (
            SELECT lag(number, 1, old.previous) OVER (ORDER BY number), number
            FROM (SELECT voucher_number
                  FROM (SELECT station, member_id, voucher_number FROM payments
                        UNION ALL
                        SELECT station, member_id, voucher_number FROM refusals) vouchers
                  WHERE station = (SELECT of_station) AND member_id = of_member
                    AND voucher_number > old.previous AND voucher_number < old.next
                  UNION ALL
                  SELECT old.next) seen (number)) gap (previous, next)
    WHERE gap.next - gap.previous > 1;
END;
