-- Members and devices as the API shows them.

CREATE OR REPLACE FUNCTION member_json(m members, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT m.id, m.name, m.role, money_text(m.cash, digits) AS cash_held) item);

CREATE OR REPLACE FUNCTION device_json(d devices) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT d.id, d.member_id, d.name, d.state, time_text(d.revoked_at) AS revoked_at) item);
