-- Whether the database has lost commits. The first worker to find that it has tells the others.
WITH alarm AS (
    UPDATE recovery SET needed = true WHERE lacks_witness(epoch, $1, $2, $3) RETURNING needed
)
SELECT epoch, needed OR EXISTS (SELECT FROM alarm) FROM recovery
