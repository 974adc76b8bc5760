-- Up to ?2 accounts that hold every word of ?1, in the copy or in what is on its way. A whole phone
-- number also matches one that has a country code more or less.
--
-- It reads every name. An index of parts of words would need FTS5, which phones' own SQLite may
-- lack, so `known` cheaply passes over most names instead.
WITH wanted (word) AS MATERIALIZED (
    SELECT value FROM json_each('[' || replace(json_quote(search_key(?1)), ' ', '","') || ']')
    WHERE value <> ''
), whole (phrase, joined, longest, digits, owner) AS MATERIALIZED (
    SELECT ' ' || group_concat(word, ' ') || ' ', ' ' || group_concat(word, '') || ' ',
           coalesce((SELECT word FROM wanted ORDER BY length(word) DESC), ''),
           iif(group_concat(word, '') GLOB '*[^0-9]*', NULL, ltrim(group_concat(word, ''), '0')),
           coalesce((SELECT subscriber_id FROM owners WHERE id = lower(?1)), lower(?1))
    FROM wanted
), owned AS (
    SELECT place FROM whole CROSS JOIN accounts WHERE id = owner
), known (id, words, phone) AS (
    SELECT id, words, phone FROM names
    WHERE instr(words, (SELECT longest FROM whole)) OR place = (SELECT place FROM owned)
       OR (SELECT digits FROM whole) NOT NULL AND instr(phone, (SELECT substr(digits, -7) FROM whole))
    UNION ALL
    SELECT subscriber_id, search_key(printf(' %s %s %s %s ', body ->> 'name',
        replace(body ->> 'phone', ' ', ''), replace(body ->> 'account_number', ' ', ''),
        replace(body ->> 'serial', ' ', ''))),
        ltrim(replace(search_key(body ->> 'phone'), ' ', ''), '0')
    FROM operations
    WHERE state IN ('pending', 'applied') AND NOT in_copy AND subscriber_id IS NOT NULL
      AND (path GLOB '/v1/subscribers*' OR path GLOB '/v1/meters*')
), compared AS (
    SELECT *, id = owner OR min(length(phone), length(digits)) >= 7
                            AND substr(phone, -length(digits)) = substr(digits, -length(phone)) AS named
    FROM whole CROSS JOIN known
), found AS (
    SELECT id, max(coalesce(named, 0) OR instr(words, phrase) OR instr(words, joined)) AS exact,
           min(words) AS words
    FROM compared
    WHERE named OR NOT EXISTS (SELECT 1 FROM wanted WHERE instr(words, word) = 0)
    GROUP BY id
)
SELECT json_group_array(json_object('id', id, 'exact', exact))
FROM (SELECT id, exact FROM found ORDER BY exact DESC, words, id LIMIT ?2)
