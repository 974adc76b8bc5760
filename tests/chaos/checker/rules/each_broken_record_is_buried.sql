SELECT *, 'is not among the dead letters'
FROM (TABLE broken_records EXCEPT TABLE dead_letters_topic) missing
