-- Before there is a copy, only the payment ?1 can tell whose reading it pays.
UPDATE operations SET subscriber_id = (SELECT subscriber_id FROM operations WHERE key = ?1)
WHERE +subscriber_id IS NULL AND path = '/v1/invoices'
  AND key IN (SELECT parent FROM needs WHERE child = ?1)
