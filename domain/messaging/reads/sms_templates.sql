SELECT json_build_object('items', array_agg(t ORDER BY occasion, language), 'next_cursor', NULL)
FROM templates_in_force(:station) t
