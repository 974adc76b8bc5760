-- Sums of entries, for the reports.

-- Sums of the entries dated from `since` until `before`, either of which may be NULL. Only the days
-- outside whole closed periods are read from the ledger. A caller must add up rows that are alike.
CREATE OR REPLACE FUNCTION turnover(since timestamptz, before timestamptz)
RETURNS TABLE (kind entry_kind, debit account, credit account, member_id uuid, provider text,
               entries bigint, amount numeric) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH closed (starts_at, until) AS MATERIALIZED (
        SELECT coalesce(min(coalesce(starts_at, '-infinity')), before, 'infinity'),
               coalesce(max(until), before, 'infinity')
        FROM periods
        WHERE (since IS NULL OR starts_at >= since) AND (before IS NULL OR until <= before)
    )
    SELECT kind, debit, credit, member_id, provider, entries, amount FROM period_totals
    WHERE until > (SELECT starts_at FROM closed) AND until <= (SELECT until FROM closed)
    UNION ALL
    SELECT each_kind::entry_kind, e.* FROM closed,
        LATERAL (VALUES (coalesce(since, '-infinity'), starts_at),
                        (until, coalesce(before, 'infinity'))) days (first, last),
        unnest(turnover_kinds()) each_kind, -- with `= ANY`, the planner may walk the whole index
        LATERAL (SELECT debit, credit, member_id, provider, count(*), sum(amount) FROM ledger
                 WHERE kind = each_kind COLLATE "C" AND effective_at >= first AND effective_at < last
                 GROUP BY 1, 2, 3, 4) e;
END;

-- The turnover within a report's dates (`inside`), and all that came after them.
CREATE OR REPLACE FUNCTION turnover_to_date(since timestamptz, before timestamptz)
RETURNS TABLE (inside boolean, kind entry_kind, debit account, credit account, member_id uuid,
               amount numeric) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT true, kind, debit, credit, member_id, amount FROM turnover(since, before)
    UNION ALL
    SELECT false, kind, debit, credit, member_id, amount FROM turnover(before, NULL)
    WHERE before IS NOT NULL;
END;
