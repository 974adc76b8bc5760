-- Up to ?2 accounts that hold every word of ?1, in the copy or in what is on its way.
WITH wanted (word) AS MATERIALIZED (
    SELECT value FROM json_each('[' || replace(json_quote(search_key(?1)), ' ', '","') || ']')
    WHERE value <> ''
), known (id, words) AS (
    SELECT id, words FROM names
    UNION ALL
    SELECT subscriber_id, search_key(printf(' %s %s %s %s ', body ->> 'name',
        replace(body ->> 'phone', ' ', ''), replace(body ->> 'account_number', ' ', ''),
        replace(body ->> 'serial', ' ', '')))
    FROM operations
    WHERE state IN ('pending', 'applied') AND NOT in_copy AND subscriber_id IS NOT NULL
      AND (path GLOB '/v1/subscribers*' OR path GLOB '/v1/meters*')
), whole (phrase, joined, owner) AS MATERIALIZED (
    SELECT ' ' || group_concat(word, ' ') || ' ', ' ' || group_concat(word, '') || ' ',
           coalesce((SELECT subscriber_id FROM owners WHERE id = lower(?1)), lower(?1))
    FROM wanted
), found AS (
    SELECT id, max(id = owner OR instr(words, phrase) OR instr(words, joined)) AS exact,
           min(words) AS words
    FROM whole CROSS JOIN known
    WHERE id = owner OR NOT EXISTS (SELECT 1 FROM wanted WHERE instr(words, word) = 0)
    GROUP BY id
)
SELECT json_group_array(json_object('id', id, 'exact', exact))
FROM (SELECT id, exact FROM found ORDER BY exact DESC, words, id LIMIT ?2)
