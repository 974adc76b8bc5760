-- The new epoch excuses the receipts that the workers look for, and ends every feed cursor.
UPDATE recovery SET needed = false, epoch = greatest(epoch + 1, time_cursor(now()))
