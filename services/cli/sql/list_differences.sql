-- The keys that an earlier recovery ended differently. `sanad migrate` runs this on an earlier
-- release's schema.
SELECT station, (request ->> 'key')::uuid FROM refusals WHERE operation = 'recovery.review'
