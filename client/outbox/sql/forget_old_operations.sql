-- Imported ones stay, so that importing them again still does nothing.
DELETE FROM operations WHERE state = 'applied' AND in_copy AND NOT imported AND settled_at < ?1
