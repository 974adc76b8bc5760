-- Operation ?1 waits for each earlier one that it names. `replaces`, and the path of a
-- review, name a refusal on purpose.
INSERT INTO needs (child, parent)
SELECT ?1, parent.key
FROM (SELECT target AS id FROM operations WHERE key = ?1 AND path NOT GLOB '/v1/review/*'
      UNION
      SELECT lower(field.value) FROM operations, json_each(body) field
      WHERE operations.key = ?1 AND field.key GLOB '*_id') named
CROSS JOIN operations parent ON parent.key = named.id
WHERE parent.state <> 'applied' AND parent.key <> ?1
  AND parent.stage <= (SELECT stage FROM operations WHERE key = ?1) -- or neither could ever go
