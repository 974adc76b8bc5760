SELECT application_name, count(*) FROM pg_stat_activity
WHERE datname = current_database() AND application_name LIKE 'sanad-%'
GROUP BY 1 ORDER BY 1
