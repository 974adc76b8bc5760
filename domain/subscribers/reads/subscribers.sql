-- A common word fills the page from the next few subscribers, and the index finds a rare one.
-- Either way the work does not grow with the number of subscribers who do not match.
-- `judged` is made only as far as it is read, and read in the order in which it is made.
WITH judged AS MATERIALIZED (
    SELECT s, event,
           :q IS NULL
           OR search_words(:q) <> '{}'
              AND (subscriber_key(name, phone, account_number)
                       ~ ALL ((SELECT search_expressions(:q))::text[])
                   OR same_phone(phone_digits(phone), phone_digits(:q))
                   OR (SELECT bool_or(serial_key(serial) LIKE ALL (search_patterns(:q)))
                       FROM meters WHERE subscriber_id = next.id)) AS matches
    FROM (SELECT s, s.* FROM subscribers s
          WHERE event > coalesce(:after, 0) AND (:archived IS NULL OR archived = :archived)
          ORDER BY event LIMIT 8 * :limit) next
), nearby AS (
    SELECT s, event FROM judged
    WHERE matches AND EXISTS (SELECT FROM (TABLE judged LIMIT :limit) sample WHERE matches)
    LIMIT :limit
), indexed AS (
    SELECT DISTINCT ON (event) s, event
    FROM search_subscribers(:q) s
    WHERE :q IS NOT NULL AND (SELECT count(*) FROM nearby) < :limit
      AND event > (SELECT coalesce(max(event), :after, 0) FROM nearby)
      AND (:archived IS NULL OR archived = :archived)
    ORDER BY event LIMIT :limit
)
SELECT subscriber_json(s, :digits), event
FROM (TABLE nearby UNION ALL TABLE indexed) found
ORDER BY event LIMIT :limit
