-- Whether a worker has found commits missing, or would. `sanad migrate` runs this on an earlier
-- release's schema.
SELECT needed OR lacks_witness(epoch, $1, $2, $3) FROM recovery
