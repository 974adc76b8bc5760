-- What a new snapshot did not bring again, the server no longer has.
DELETE FROM accounts WHERE (SELECT first_page FROM phone) > 0
                       AND page < (SELECT first_page FROM phone)
