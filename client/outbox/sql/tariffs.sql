SELECT json_group_array(json(tariff))
FROM (SELECT tariff FROM tariffs WHERE subscriber_id IS NULL OR subscriber_id = lower(?1)
      ORDER BY event)
