-- A period as the API shows it.

CREATE OR REPLACE FUNCTION period_json(p periods) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT p.id, time_text(p.starts_at) AS "from", time_text(p.until) AS until, p.member_id,
           time_text(p.closed_at) AS closed_at) item);
