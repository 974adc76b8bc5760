-- Undoes a batch if a row that it read has since been changed by someone without the station's lock.
CREATE OR REPLACE FUNCTION expect_rows(changed bigint, expected bigint) RETURNS void
    LANGUAGE plpgsql AS $$
BEGIN
    IF changed <> expected THEN
        RAISE serialization_failure USING MESSAGE = 'a row changed outside its station''s lock';
    END IF;
END $$;
