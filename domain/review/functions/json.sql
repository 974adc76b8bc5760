-- A review item as the API shows it.

CREATE OR REPLACE FUNCTION refusal_json(r refusals, digits integer) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT r.id, r.id AS key, r.member_id, r.operation, r.code,
           time_text(r.arrived_at) AS arrived_at, r.path, r.request,
           money_text(r.cash, digits) AS cash, r.voucher_number,
           nullif(r.first_id, r.id) AS replaces,
           (SELECT nullif(latest_id, r.id) FROM refusals WHERE id = r.first_id) AS entered_again_as,
           CASE WHEN r.resolution IS NULL THEN 'open' ELSE 'resolved' END AS status,
           r.resolution, r.resolution_id, r.resolved_by, time_text(r.resolved_at) AS resolved_at,
           r.reason) item);
