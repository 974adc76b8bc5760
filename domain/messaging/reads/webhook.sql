SELECT webhook_json(id) FROM webhooks WHERE id = :id AND state <> 'removed'
