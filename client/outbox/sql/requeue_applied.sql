-- A restore may have undone what was confirmed, and sending it again is harmless. The old copy
-- still includes it. With one stage, everything goes in the order in which it was saved.
UPDATE operations SET state = iif(state = 'applied', 'pending', state), stage = 1
WHERE EXISTS (SELECT 1 FROM operations WHERE state = 'applied')
