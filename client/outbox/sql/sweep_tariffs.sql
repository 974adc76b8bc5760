DELETE FROM tariffs WHERE page < (SELECT first_page FROM phone)
