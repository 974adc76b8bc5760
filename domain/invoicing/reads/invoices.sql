SELECT invoice, time_cursor(effective_at), number
FROM (SELECT array_agg(e) AS entries FROM (
          SELECT e
          FROM listed_entries('invoice', :subscriber_id, :member_id, :from, :until, :after, :after_tie) e
          WHERE (:number IS NULL OR number = (SELECT entry FROM invoices WHERE number = :number))
            AND (:meter_id IS NULL
                 OR subscriber_id = (SELECT subscriber_id FROM meters WHERE id = :meter_id)
                    AND :meter_id = (SELECT meter_id FROM invoices WHERE id = e.document_id))
          ORDER BY effective_at DESC, number DESC LIMIT :limit) listed) page,
    invoices_json(entries, :digits)
ORDER BY effective_at DESC, number DESC
