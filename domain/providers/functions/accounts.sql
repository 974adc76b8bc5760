-- For the ingress, which cannot read the table's secrets: those that sign an account's notices.

CREATE OR REPLACE FUNCTION notice_account(account_id uuid)
RETURNS TABLE (station integer, station_id uuid, provider provider, secret bytea, old_secret bytea)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT s.station, s.id, a.provider, a.notice_secret,
           CASE WHEN now() < a.old_notice_secret_until THEN a.old_notice_secret END
    FROM provider_accounts a JOIN stations s ON s.station = a.station
    WHERE a.public_id = account_id;
END;
REVOKE EXECUTE ON FUNCTION notice_account FROM PUBLIC;
GRANT EXECUTE ON FUNCTION notice_account TO sanad_ingress;
