-- An index on a function holds its old results until it is rebuilt. So each such index has, as its
-- comment, a checksum of the functions that it was built with.

-- Of the functions that an index calls, however indirectly; NULL if there are none. PostgreSQL
-- records the calls in a RETURN or BEGIN ATOMIC body only, so write an indexed function that way.
CREATE OR REPLACE FUNCTION checksum_of_functions(of_index oid) RETURNS text LANGUAGE sql STABLE
RETURN (
    WITH RECURSIVE used (catalog, id) AS (
        SELECT 'pg_class'::regclass::oid, of_index
        UNION
        SELECT refclassid, refobjid FROM used JOIN pg_depend ON classid = catalog AND objid = id
        WHERE refclassid = 'pg_proc'::regclass
    )
    SELECT encode(sha256(convert_to(string_agg(body, '' ORDER BY body COLLATE "C"), 'UTF8')), 'hex')
    FROM (SELECT pg_get_functiondef(id) FROM used WHERE catalog = 'pg_proc'::regclass) f (body));
REVOKE EXECUTE ON FUNCTION checksum_of_functions FROM PUBLIC;

-- Each is dropped and made again: after a REINDEX, open sessions would keep the old expressions.
CREATE OR REPLACE PROCEDURE rebuild_outdated_indexes() LANGUAGE plpgsql AS $$
DECLARE
    script text;
BEGIN
    FOREACH script IN ARRAY ARRAY(
        SELECT concat_ws('; ', format('DROP INDEX %I', relname), pg_get_indexdef(oid),
                         (SELECT string_agg(format('ALTER INDEX %I ALTER %s SET STATISTICS %s',
                                                   relname, attnum, attstattarget), '; ')
                          FROM pg_attribute WHERE attrelid = pg_class.oid AND attstattarget >= 0),
                         format('COMMENT ON INDEX %I IS %L', relname, checksum))
        FROM pg_class, checksum_of_functions(oid) checksum
        WHERE relkind = 'i' AND relnamespace = (SELECT relnamespace FROM pg_class
                                                WHERE oid = 'stations'::regclass)
          AND checksum <> coalesce(obj_description(oid, 'pg_class'), '')
        ORDER BY oid)
    LOOP
        EXECUTE script;
    END LOOP;
END $$;
REVOKE EXECUTE ON PROCEDURE rebuild_outdated_indexes FROM PUBLIC;
