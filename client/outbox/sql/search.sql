-- Up to ?2 accounts that ?1 finds, in the copy or in what is on its way. An id or a whole phone
-- number finds exactly, and a blank query finds everyone. The functions are in outbox/search.c.
--
-- It reads every name. An index of parts of words would need FTS5, which phones' own SQLite may lack.
WITH owner (id) AS MATERIALIZED (
    SELECT coalesce((SELECT subscriber_id FROM owners WHERE id = lower(?1)), lower(?1))
), known (id, words, phone) AS (
    SELECT id, words, phone FROM names
    UNION ALL
    SELECT subscriber_id,
           subscriber_key(body ->> 'name', body ->> 'phone', body ->> 'account_number')
               || char(31) || serial_key(body ->> 'serial'),
           phone_digits(body ->> 'phone')
    FROM operations
    WHERE state IN ('pending', 'applied') AND NOT in_copy AND subscriber_id IS NOT NULL
      AND (path GLOB '/v1/subscribers*' OR path GLOB '/v1/meters*')
), ranked AS (
    SELECT id, words, CASE
        WHEN id = (SELECT id FROM owner) THEN 2
        WHEN (SELECT phone_digits(?1) <> '') AND same_phone(phone, phone_digits(?1)) THEN 2
        WHEN (SELECT trim(?1) = '') THEN 1
        ELSE search_rank(words, name_key(?1)) END AS rank
    FROM known
), found AS (
    SELECT id, max(rank) = 2 AS exact, min(words) AS words FROM ranked WHERE rank > 0 GROUP BY id
)
SELECT json_group_array(json_object('id', id, 'exact', exact))
FROM (SELECT id, exact FROM found ORDER BY exact DESC, words, id LIMIT ?2)
