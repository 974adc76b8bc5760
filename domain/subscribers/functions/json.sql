-- A subscriber as the API shows it.

CREATE OR REPLACE FUNCTION subscriber_json(s subscribers, digits integer) RETURNS json
    LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT s.id, s.name, s.phone, s.account_number, money_text(s.balance, digits) AS balance,
           s.archived, money_text(s.opening_balance, digits) AS opening_balance) item);
