ALTER TABLE handovers ADD reversal_id uuid; -- null while it stands
