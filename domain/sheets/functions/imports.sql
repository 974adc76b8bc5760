-- What an import asks of the books, under row-level security.

-- A row's key comes from its identity, but a refusal keeps its key for good. So the keys form a
-- chain, each the digest of the one before, and a row uses the first that is free or that applied
-- it. Whoever asks gets the same one, so two imports of a row meet at one receipt.
CREATE OR REPLACE FUNCTION row_keys(first_keys uuid[], of_operation text)
RETURNS TABLE (place bigint, key uuid, answer bytea) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE tried (place, key, answer, spent, next_key) AS (
        SELECT place, NULL::uuid, NULL::bytea, true, key
        FROM unnest(first_keys) WITH ORDINALITY AS first (key, place)
        UNION ALL
        SELECT place, next_key, r.answer, coalesce(r.spent, false),
               CASE WHEN r.spent
                    THEN encode(substr(sha256(uuid_send(next_key)), 1, 16), 'hex')::uuid END
        FROM tried
        LEFT JOIN LATERAL (SELECT answer, code IS NOT NULL OR operation <> of_operation AS spent
                           FROM receipts WHERE id = next_key LIMIT 1) r ON true
        WHERE tried.spent
    )
    SELECT place, key, answer FROM tried WHERE NOT spent;
END;

-- Two subscribers who share one of these may well be one person.
CREATE OR REPLACE FUNCTION likenesses(name text, phone text, opening_balance bigint) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN array_remove(ARRAY[
        lower(replace(name, ' ', '')) || '/' || right(replace(coalesce(phone, ''), ' ', ''), 7),
        lower(replace(name, ' ', '')) || '=' || nullif(opening_balance, 0)::text], NULL);
