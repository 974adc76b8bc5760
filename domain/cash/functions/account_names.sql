-- Each member's name in the journal, by id. It is an object, because a join to a table might compare
-- every entry with every member. Members who share a name are told apart by the end of their id.
CREATE OR REPLACE FUNCTION cash_account_names() RETURNS jsonb LANGUAGE sql STABLE
RETURN (SELECT jsonb_object_agg(id, name) FROM (
    SELECT id, CASE WHEN count(*) OVER (PARTITION BY name) = 1 THEN name
                    ELSE name || ' ' || right(id::text, 12) END AS name
    FROM members) named);
