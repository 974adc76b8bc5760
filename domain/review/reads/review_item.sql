SELECT refusal_json(r, :digits) FROM refusals r WHERE id = :id
