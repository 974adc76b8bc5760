SELECT json_object(
    'member', json(member), 'station', json(station),
    'operations', (SELECT json_group_object(value, (SELECT count(*) FROM operations
                                                    WHERE state = value))
                   FROM json_each('["pending", "applied", "blocked", "held", "dismissed"]')),
    'copy', json_object('accounts', (SELECT count(*) FROM names),
                        'complete', json(iif(complete, 'true', 'false')),
                        'caught_up_at',
                        strftime('%Y-%m-%dT%H:%M:%SZ', caught_up_at / 1000, 'unixepoch')),
    'last_round', json(report))
FROM phone
