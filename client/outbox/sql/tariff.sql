SELECT tariff FROM tariffs WHERE id = ?1
