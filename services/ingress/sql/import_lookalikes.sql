-- The new subscribers (names $2, phones $3, opening balances $4) who are like one in the books that
-- the sheet does not list ($1): the same name, with the same phone or the same debt.
WITH unlisted AS MATERIALIZED (
    SELECT likeness, min(coalesce(account_number, id::text)) AS known_as
    FROM subscribers, unnest(likenesses(name, phone, opening_balance)) likeness
    WHERE NOT EXISTS (SELECT FROM unnest($1) listed WHERE listed = id)
    GROUP BY likeness
), newcomers AS MATERIALIZED (
    SELECT place, unnest(likenesses(name, phone, balance)) AS likeness
    FROM unnest($2, $3, $4) WITH ORDINALITY AS listed (name, phone, balance, place)
    WHERE EXISTS (TABLE unlisted)
)
SELECT place - 1, min(known_as)
FROM newcomers FULL JOIN unlisted USING (likeness) -- a full join is never a nested loop
GROUP BY place HAVING count(place) > 0 AND count(known_as) > 0
