SELECT report_url, 'reached Kannel', count(*), 'times' FROM texts GROUP BY 1 HAVING count(*) > 1
