-- A report, not a list, because it sorts the station. An index on balance would slow every payment.
-- An export goes by age instead: paged by balance, it could repeat or miss someone who pays meanwhile.
SELECT subscriber_json(s, :digits), rank, event
FROM subscribers s, LATERAL (SELECT CASE WHEN :exporting THEN 0 ELSE balance END AS rank) ranked
WHERE balance > 0
  AND (:after IS NULL OR CASE WHEN :exporting THEN event < :after_tie
                              ELSE (balance, event) < (:after, :after_tie) END)
ORDER BY rank DESC, event DESC LIMIT :limit
