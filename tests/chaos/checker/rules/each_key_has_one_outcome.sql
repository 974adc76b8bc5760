SELECT key, 'was answered', min(code), 'and', max(code), 'in differing bodies'
FROM outcomes
GROUP BY station, key
HAVING min(status) <> max(status) OR min(digest) <> max(digest)
