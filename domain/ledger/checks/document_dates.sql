-- An entry occurred when its document says, and took effect then or at the start of a period.
WITH documents (entry, id, kind, debit, credit, amount, subscriber_id, member_id, occurred_at,
                reversal_id, reversal_kind) AS NOT MATERIALIZED (
    @documents@
)
SELECT format('entry %s is dated %s, but its %s is dated %s', number, time_text(e.occurred_at),
              e.kind, time_text(dated.occurred_at))
FROM documents dated JOIN ledger e ON station = $1 AND number = entry
WHERE e.occurred_at <> dated.occurred_at
UNION ALL
SELECT format('entry %s of %s took effect at %s, where no period starts', number,
              time_text(occurred_at), time_text(effective_at))
FROM ledger
WHERE station = $1 AND effective_at <> occurred_at
  AND effective_at NOT IN (SELECT until FROM periods WHERE station = $1)
