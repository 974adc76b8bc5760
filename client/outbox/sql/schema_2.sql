-- From version 1 to 2, in which names are folded by the core. A new file takes this step too.
PRAGMA user_version = 2;

-- `words` is the subscriber's key, and then each serial's after a char(31).
UPDATE names SET (words, phone) = (
    SELECT subscriber_key(item ->> '$.subscriber.name', item ->> '$.subscriber.phone',
                          item ->> '$.subscriber.account_number')
               || (SELECT coalesce(group_concat(char(31) || serial_key(value ->> 'serial'), ''), '')
                   FROM json_each(item -> 'meters')),
           phone_digits(item ->> '$.subscriber.phone')
    FROM accounts WHERE accounts.place = names.place);

DROP TRIGGER IF EXISTS store_account;
CREATE TRIGGER store_account INSTEAD OF INSERT ON feed WHEN NEW.type = 'account'
BEGIN
    DELETE FROM owners WHERE id IN (
        SELECT value ->> 'id' FROM accounts, json_each(item, '$.invoices')
        WHERE accounts.id = NEW.id);
    INSERT INTO accounts (id, page, item) VALUES (NEW.id, NEW.page, NEW.item)
        ON CONFLICT DO UPDATE SET page = NEW.page, item = NEW.item;
    INSERT OR IGNORE INTO owners
        SELECT value ->> 'id', NEW.id FROM json_each(NEW.meters)
        UNION ALL SELECT value ->> 'id', NEW.id FROM json_each(NEW.invoices);
    INSERT OR REPLACE INTO names
        SELECT place,
               subscriber_key(who ->> 'name', who ->> 'phone', who ->> 'account_number')
                   || (SELECT coalesce(group_concat(char(31) || serial_key(value ->> 'serial'), ''), '')
                       FROM json_each(NEW.meters)),
               phone_digits(who ->> 'phone'), NEW.id
        FROM (SELECT place, NEW.subscriber AS who FROM accounts WHERE id = NEW.id);
END;
