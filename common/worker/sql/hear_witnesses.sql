-- Whether the database has lost commits: it is known to have, or lacks one of the receipts with
-- epochs $1, stations $2 and keys $3. (books/statements.c says why the look-up is a range.)
WITH alarm AS (
    UPDATE recovery SET needed = true
    WHERE EXISTS (SELECT FROM (SELECT unnest($1) AS epoch, unnest($2) AS station, unnest($3) AS id) w
                  WHERE w.epoch >= recovery.epoch
                    AND (SELECT id FROM receipts WHERE station = w.station AND id BETWEEN w.id AND w.id
                         ORDER BY id LIMIT 1) IS NULL)
    RETURNING needed
)
SELECT epoch, needed OR EXISTS (SELECT FROM alarm) FROM recovery
