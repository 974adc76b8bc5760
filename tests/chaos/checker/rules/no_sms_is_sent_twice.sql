SELECT name, 'reached Kannel', count(*), 'times' FROM sent GROUP BY 1 HAVING count(*) > 1
