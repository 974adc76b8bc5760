-- These providers never go back on a no. The log keeps each state that a phone could have been shown.
SELECT subject_id, 'was called failed, but is entry', l.number
FROM events e JOIN ledger l ON (l.station, l.document_id) = (e.station, e.subject_id)
WHERE e.type = 'provider_payment.failed'
